"""bench/run [SUITE [WORD]]: every suite, one suite, or those of its cases whose names match WORD."""

import argparse
import re

from . import cluster, dropin, fit, interfaces, report, scale, unusual, variants, web

SUITES = {
    "fit": fit.run,
    "dropin": dropin.run,
    "unusual": unusual.run,
    "interfaces": interfaces.run,
    "report": report.run,
    "variants": variants.run,
    "scale": scale.run,
    "web": web.run,
    "cluster": cluster.run,
}

parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
parser.add_argument("suite", nargs="?", choices=SUITES)
parser.add_argument("word", nargs="?", default="")
arguments = parser.parse_args()
for name, run in SUITES.items():
    if arguments.suite == name or (arguments.suite is None and name != "scale"):
        run(lambda case: re.search(arguments.word, case) is not None)
