"""python -m benchmarks.simulation [--seed N] [--patients N]"""

import argparse

from benchmarks.simulation.score import simulate
from es_smoke import Classifier

parser = argparse.ArgumentParser(description="Score the screening list on simulated patients.")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--patients", type=int, default=5000)
arguments = parser.parse_args()
with Classifier() as classifier:
    for name, holds in simulate(arguments.seed, arguments.patients, classifier).items():
        print(f"{name:22}{sum(holds):6,} of {len(holds):6,}  {sum(holds) / max(len(holds), 1):.1%}")
