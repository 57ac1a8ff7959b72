#!/usr/bin/env python3
"""Time `rutter history` beside `git log -L` on functions drawn at random from a clone, and compare their commits."""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import time
from pathlib import Path

from mcp_client import Json
from product import Product, product


def compare(rutter: Product, file: str, line: int) -> Json:
    place = json.loads(rutter.run("explore", f"{file}:{line}", "--json"))["symbols"][0]
    started = time.perf_counter()
    ours = json.loads(rutter.run("history", f"{file}:{line}", "--json", "--limit=1000", "--token-budget=100000"))
    between = time.perf_counter()
    command = ["git", "log", "--no-patch", "--format=%H", f"-L{place['startLine']},{place['endLine']}:{file}"]
    theirs = subprocess.run(command, cwd=rutter.root, capture_output=True, text=True, check=True).stdout.split()
    ids = {commit["id"] for commit in ours["commits"]}
    return {
        "place": f"{file}:{line}",
        "rutter_s": round(between - started, 3),
        "git_s": round(time.perf_counter() - between, 3),
        "both": len(ids & set(theirs)),
        "only_rutter": len(ids - set(theirs)),
        "only_git": len(set(theirs) - ids),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=40)
    args = parser.parse_args()
    with product(args.folder) as rutter:
        arguments = {"query": "*", "mode": "symbol", "kinds": ["function", "method"], "include_tests": False}
        everything = arguments | {"limit": 10**6, "token_budget": 10**9}
        functions = json.loads(rutter.run("call", "code_search", json.dumps(everything), "--json"))["results"]
        rows = [compare(rutter, it["file"], it["line"]) for it in random.Random(1).sample(functions, args.count)]
    ratios = [row["rutter_s"] / row["git_s"] for row in rows]
    summary = {key: round(statistics.median(row[key] for row in rows), 3) for key in ("rutter_s", "git_s")}
    summary |= {key: sum(row[key] for row in rows) for key in ("both", "only_rutter", "only_git")}
    summary |= {"median_ratio": round(statistics.median(ratios), 2), "worst_ratio": round(max(ratios), 2)}
    print("\n".join(map(json.dumps, [*rows, summary])))


if __name__ == "__main__":
    main()
