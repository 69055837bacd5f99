"""bench/run [SUITE [WORD]]: every suite, one suite, or those of its cases whose names hold WORD."""

import argparse

from . import dropin, fit, report, variants

SUITES = {"fit": fit.run, "dropin": dropin.run, "report": report.run, "variants": variants.run}

parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
parser.add_argument("suite", nargs="?", choices=SUITES)
parser.add_argument("word", nargs="?", default="")
arguments = parser.parse_args()
for name, run in SUITES.items():
    if arguments.suite in (None, name):
        run(lambda case: arguments.word in case)
