"""Exact Isomap, fast, and without the n × n matrix. `Isomap` stands in for scikit-learn's."""

from typing import TYPE_CHECKING, Any

from ._engine import __version__

if TYPE_CHECKING:
    from ._diagnosis import plot, quality, sample, sweep
    from ._isomap import Isomap, load

__all__ = ["Isomap", "__version__", "load", "plot", "quality", "sample", "sweep"]


def __getattr__(name: str) -> Any:
    # Importing scikit-learn takes a second, which the command must not pay.
    if name in __all__:
        from . import _diagnosis, _isomap

        return getattr(_isomap if name in ("Isomap", "load") else _diagnosis, name)
    raise AttributeError(f"module 'geodesica' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
