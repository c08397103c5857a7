"""Spark's rate for each core, once started, beside that of `classify`. Both go from Parquet to Parquet.

    python -m benchmarks.spark CORPUS.jsonl

It uses the engine that ES_SMOKE_* names. A core's time is the CPU seconds of the JVMs and Python workers together.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pyarrow.parquet
from pyspark.sql import SparkSession

from benchmarks import inputs
from es_smoke.spark import classify_spark
from tests.servers.local_spark import local_spark, processes

EXECUTORS = 2
WARM_UP_SHARE = 0.25  # these notes start the workers and the JVMs' compilers, and are not among the timed ones
ROW_GROUP_NOTES = 5000


def split(corpus: Path, warm_up: Path, timed: Path) -> int:
    inputs.as_parquet(corpus, timed)
    table = pyarrow.parquet.read_table(timed)
    cut = int(len(table) * WARM_UP_SHARE)
    pyarrow.parquet.write_table(table[:cut], warm_up, ROW_GROUP_NOTES)
    pyarrow.parquet.write_table(table[cut:], timed, ROW_GROUP_NOTES)
    return len(table) - cut


def command_seconds(notes: Path, results: Path) -> float:
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "es_smoke", "classify", notes, "-o", results], check=True)
    return sum(os.times()[2:4]) - before


def cpu_seconds(spark: SparkSession) -> Counter[str]:
    """So far, by kind of process, with those that have ended."""
    seconds = Counter({"Python": time.process_time()})
    for process in processes(spark):
        seconds["JVM" if process.name() == "java" else "Python"] += sum(process.cpu_times()[:4])
    return seconds


def spark_seconds(spark: SparkSession, notes: Path, results: Path) -> Counter[str]:
    before = cpu_seconds(spark)
    classify_spark(spark.read.parquet(str(notes))).write.parquet(str(results), mode="overwrite")
    return cpu_seconds(spark) - before


def are_same(expected: Path, found: Path) -> bool:
    ours, sparks = (pyarrow.parquet.read_table(path).sort_by("id") for path in (expected, found))
    return ours.to_pylist() == sparks.drop_columns("error").to_pylist()


def main(corpus: Path, scratch: Path) -> None:
    warm_up, timed, expected, found = (scratch / f"{name}.parquet" for name in ("warm", "timed", "expected", "found"))
    notes = split(corpus, warm_up, timed)
    with local_spark(scratch, EXECUTORS) as spark:
        spark_seconds(spark, warm_up, found)
        parts = spark_seconds(spark, timed, found)
    alone, together = command_seconds(timed, expected), parts.total()
    print(f"classify: {notes:,} notes in {alone:.1f} CPU seconds, {notes / alone:,.0f} a second")
    print(f"Spark: {together:.1f} CPU seconds ({parts['JVM']:.1f} in JVMs), {notes / together:,.0f} a second")
    print(f"Spark runs at {alone / together:.2f} of classify's rate")
    if not are_same(expected, found):
        raise SystemExit("The results differ.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
