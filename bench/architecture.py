#!/usr/bin/env python3
"""Time the views of code_architecture, and hold its dead code against the call gold."""

from __future__ import annotations

import argparse
import gzip
import json
import os
import random
import time
from pathlib import Path

import corpora
from mcp_client import Json
from product import product, structured

HERE = Path(__file__).resolve().parent
VIEWS = ["overview", "modules", "cycles", "clusters", "hotspots", "dead_code", "duplicates", "routes"]
SAMPLE = 30


def corpus(name: str) -> Path:
    cache = Path(os.environ.get("BENCH_CORPORA") or Path.home() / ".cache" / "bench-corpora")
    return corpora.materialise(corpora.load_manifest(HERE / "corpora.toml")[name], cache.resolve())


def speed(name: str) -> None:
    """Each view in a new process on a built index, and then again in a server that has answered it once."""
    with product(corpus(name)) as rutter:
        rutter.run("index")
        for view in VIEWS:
            before, started = os.times(), time.perf_counter()
            rutter.run("architecture", view)
            wall, after = time.perf_counter() - started, os.times()
            cpu = after.children_user + after.children_system - before.children_user - before.children_system
            with rutter.serve() as client:
                again = [client.call_tool("code_architecture", {"view": view}).seconds for _ in range(2)][1]
            print(f"{view:11} first {wall:.2f} s ({cpu:.2f} s of CPU), again {1000 * again:.0f} ms")


def dead_code() -> None:
    """Counts the reports that the compilers contradict, and prints a sample to read."""
    reports: list[tuple[str, Json, bool]] = []
    for gold in sorted((HERE / "gold").glob("*.jsonl.gz")):
        name = gold.name.removesuffix(".jsonl.gz")
        with gzip.open(gold, "rt") as lines:
            called = {(it["file"], it["line"]) for line in lines for it in json.loads(line)["targets"]}
        with product(corpus(name)) as rutter, rutter.serve("--structured") as client:
            arguments = {"view": "dead_code", "include_exported": True, "token_budget": 100_000}
            rows = structured(client, "code_architecture", arguments)["deadCode"]
        reports += [(name, row, (row["file"], row["line"]) in called) for row in rows]
    for exported in (False, True):
        some = [report for report in reports if report[1]["exported"] == exported]
        print(f"exported={exported}: {len(some)} reports, {sum(report[2] for report in some)} called in the gold")
    random.Random(1).shuffle(reports)
    reports.sort(key=lambda report: report[1]["exported"])
    for name, row, is_called in reports[:SAMPLE] + [report for report in reports[SAMPLE:] if report[2]]:
        print(name, f"{row['file']}:{row['line']}", row["qualifiedName"], "CALLED" if is_called else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "dead-code"])
    parser.add_argument("--corpus", default="django", help="for speed")
    args = parser.parse_args()
    if args.measure == "speed":
        speed(args.corpus)
    else:
        dead_code()


if __name__ == "__main__":
    main()
