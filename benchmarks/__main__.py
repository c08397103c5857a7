"""Times whole es-smoke commands, in turn with peers, and prints a Markdown table of medians. It needs Linux.

"serial" is the share of CPU time that the first process took, start-up included.
"""

import argparse
import os
import shlex
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks import inputs
from benchmarks.measure import Case
from benchmarks.suites import Suites

SUITES = [name for name, member in vars(Suites).items() if callable(member) and not name.startswith("_")]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("corpus", type=Path, help="notes in JSON Lines")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND", help="{} stands for the corpus")
    parser.add_argument("--suite", action="append", choices=SUITES, help="default: classify")
    parser.add_argument("--url", help="a throw-away server, to time the cluster too")
    parser.add_argument("--labelled", type=Path, help="training notes for the paper method; default: the starter set")
    parser.add_argument("--runs", type=int, default=3)
    return parser.parse_args()


def print_table(peers: list[Case], ours: list[Case], notes: int) -> None:
    print("| command | seconds | a second | CPU seconds | serial | peak MB |", *(f"× {peer.name} |" for peer in peers))
    print("| --- |", "---: | " * (5 + len(peers)))
    for case in (*peers, *ours):
        times = f"{case.median_seconds:.2f} | {case.rate:,.0f} | {median(case.cpu_seconds):.2f}"
        serial = f"{median(case.serial_shares):.0%}" if case.serial_shares else ""
        ratios = (f"{case.rate / peer.rate:.2f} |" if case.items == notes else "|" for peer in peers)
        print(f"| {case.name} | {times} | {serial} | {case.peak_bytes / 1e6:.0f} |", *ratios)


def main() -> None:
    options = arguments()
    with options.corpus.open("rb") as file:
        notes = sum(1 for _ in file)
    quoted = shlex.quote(str(options.corpus))
    named = (peer.split("=", 1) for peer in options.peer)
    peers = [Case(name, command.replace("{}", quoted), notes) for name, command in named]
    with ExitStack() as cleanup:
        scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= {"ES_SMOKE_HOME": str(scratch / "home"), "ES_SMOKE_URL": ""}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an ordinary install has its bytecode
        suites = Suites(options.corpus, notes, scratch, options.url, options.labelled, cleanup)
        ours = [case for suite in options.suite or ["classify"] for case in getattr(suites, suite)()]
        for run in range(options.runs):
            for case in (*peers, *ours):
                inputs.warm(options.corpus)
                case.run()
                print(f"run {run + 1}: {case.name}: {case.seconds[-1]:.2f} s", file=sys.stderr)
    if ours:
        print_table(peers, ours, notes)


main()
