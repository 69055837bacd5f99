"""Benchmarks of geodesica beside its peers."""
