#!/usr/bin/env python3
"""Compare the start-up time, idle memory and size of two builds of Rutter. Linux only.

The builds take turns on one project that each has indexed, so that both meet the same machine.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from mcp_client import Json, McpClient

IDLE_SECONDS = 0.3


def memory_kib(pid: int) -> dict[str, int]:
    rows = (line.split() for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    sizes = {row[0]: int(row[1]) for row in rows if row[0] in ("VmRSS:", "RssAnon:")}
    return {"idle_rss_kib": sizes["VmRSS:"], "idle_private_kib": sizes["RssAnon:"]}


def start(binary: Path, project: Path, environment: dict[str, str], symbol: str) -> dict[str, float]:
    started = time.perf_counter()
    with McpClient([binary, "mcp"], cwd=project, env=environment) as client:
        handshake = time.perf_counter()
        if client.call_tool("code_search", {"query": symbol, "mode": "symbol"}).is_error:
            raise SystemExit(f"{binary} could not look {symbol} up")
        answer = time.perf_counter()
        time.sleep(IDLE_SECONDS)
        times = {"handshake_ms": (handshake - started) * 1000, "first_answer_ms": (answer - started) * 1000}
        return times | memory_kib(client.tree.pids()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, metavar="PROJECT_DIR")
    parser.add_argument("symbol", help="a name that the project defines")
    parser.add_argument("binaries", type=Path, nargs=2, metavar="BINARY")
    parser.add_argument("--runs", type=int, default=41)
    args = parser.parse_args()
    binaries: list[Path] = [binary.resolve() for binary in args.binaries]
    with tempfile.TemporaryDirectory(prefix="footprint-") as data:
        settings = [{**os.environ, "RUTTER_DATA_DIR": f"{data}/{n}", "RUTTER_EMBED_PROVIDER": "none"} for n in (0, 1)]
        builds = list(zip(binaries, settings, strict=True))
        for binary, environment in builds:
            subprocess.run([binary, "index"], cwd=args.project, env=environment, capture_output=True, check=True)
        runs = [[start(binary, args.project, env, args.symbol) for binary, env in builds] for _ in range(args.runs)]
    report: Json = {}
    for binary, own in zip(binaries, zip(*runs, strict=True), strict=True):
        medians = {key: round(statistics.median(run[key] for run in own), 2) for key in own[0]}
        report[str(binary)] = {"file_mb": round(binary.stat().st_size / 1e6), **medians}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
