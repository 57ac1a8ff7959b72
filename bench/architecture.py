#!/usr/bin/env python3
"""Time the views of code_architecture, and hold its dead code and communities against references."""

from __future__ import annotations

import argparse
import gzip
import importlib
import json
import os
import random
import statistics
import subprocess
import time
from pathlib import Path

import corpora
from mcp_client import Json
from product import binary, product, structured

HERE = Path(__file__).resolve().parent
VIEWS = ["overview", "modules", "cycles", "clusters", "hotspots", "dead_code", "duplicates", "routes"]
SAMPLE = 30


def speed(name: str) -> None:
    """Each view in a new process on a built index, and then again in a server that has answered it once."""
    with product(corpora.folder(name)) as rutter:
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
        with product(corpora.folder(name)) as rutter, rutter.serve("--structured") as client:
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


def leiden() -> None:
    """The modularity of each gold corpus's call graph, divided by us and by leidenalg. igraph scores both."""
    igraph, leidenalg = importlib.import_module("igraph"), importlib.import_module("leidenalg")
    example = binary().parent / "examples" / "leiden"
    for gold in sorted((HERE / "gold").glob("*.jsonl.gz")):
        name = gold.name.removesuffix(".jsonl.gz")
        with product(corpora.folder(name)) as rutter:
            rows = [row for row in rutter.export("calls") if row["caller"]]
        calls = {(f"{row['file']}#{row['caller']}", f"{row['target_file']}#{row['target_name']}") for row in rows}
        graph = igraph.Graph.TupleList(sorted(calls)).simplify()
        edges = "".join(f"{a} {b}\n" for a, b in graph.get_edgelist())
        done = subprocess.run([example], input=edges, capture_output=True, text=True, check=True)
        ours = [int(label) for label in done.stdout.split()]
        # The last nodes may have no edge, and so be unknown to the example.
        ours += range(len(ours), graph.vcount())
        divide = leidenalg.ModularityVertexPartition
        theirs = [graph.modularity(leidenalg.find_partition(graph, divide, seed=seed).membership) for seed in range(10)]
        parts = igraph.VertexClustering(graph, ours).subgraphs()
        torn = sum(not part.is_connected() for part in parts if part.vcount())
        print(
            f"{name:15} {graph.vcount()} nodes, {graph.ecount()} edges: {graph.modularity(ours):.3f} against "
            f"{statistics.median(theirs):.3f} ({min(theirs):.3f} to {max(theirs):.3f}); {torn} disconnected"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "dead-code", "leiden"])
    parser.add_argument("--corpus", default="django", help="for speed")
    args = parser.parse_args()
    if args.measure == "speed":
        speed(args.corpus)
    elif args.measure == "leiden":
        leiden()
    else:
        dead_code()


if __name__ == "__main__":
    main()
