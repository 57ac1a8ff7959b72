#!/usr/bin/env python3
"""Compare `code_search` with ripgrep on a folder, line for line and in time, and time lookups and questions."""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from mcp_client import Json, McpClient
from product import product, structured

RUNS = 5
LOOKUPS = 200

# fmt: off
TEXTS = [
    "import os", "TODO", "self.assert", "raise ValueError(", "    return None", "https://", "__init__", " == ", "{%",
    "%(name)s", "\\n", "é", "日本", "Copyright (c)", "no such text anywhere", "get_", "[0]", "*args, **kwargs",
    "ate_tim", "is not None:",
]
REGEXES = [
    r"^class \w+Error\b", r"def (get|set)_\w+\(", r"\d{4}-\d{2}-\d{2}", r"[ \t]+$", r"(?i)deprecat(ed|ion)",
    r"\bcolou?r\b", r"^\s*#\s*(XXX|FIXME|TODO)", r"[A-Z]{3,}_[A-Z_]{12,}", r"\p{Greek}{8}", r"https?://[\w.-]+\.org",
    r"^.{300,}$", r"lambda \w+: ", r"<(div|span)\s[^>]*>", r"except (\w+, )*\w+ as e:", r"0x[0-9a-fA-F]+",
    r"(a+)+b$", r"\w+@\w+\.com", r"^from \S+ import \*", r"\bif\b.*\belse\b.*\bfor\b", r"\b\w{40}\b",
]
WORDS = ["cache", "None", "id", "for key in", "utf-8", "self.name", "x", "User", "is_active", "Straße"]
# fmt: on
FLAGS = {"text": ["-F"], "regex": [], "word": ["-wF"]}
PATTERNS = [("text", it) for it in TEXTS] + [("regex", it) for it in REGEXES] + [("word", it) for it in WORDS]

QUESTIONS = [
    f"{opening} {topic}"
    for opening in ("where do we", "how does the code", "which function is used to", "explain how to")
    for topic in (
        "retry a failed request",
        "parse a date from text",
        "escape special characters",
        "clean up temporary files",
        "check that a user may do something",
        "load the configuration",
        "roll back after an error",
        "write a log message",
    )
]


def ripgrep(root: Path, mode: str, pattern: str) -> tuple[set[tuple[str, int]], float]:
    """The lines that it finds, and its best time."""
    command = ["rg", "--no-config", "--hidden", "--crlf", "-n", "--null", "-g", "!.git", "-g", "!.rutter"]
    command += [*FLAGS[mode], "-e", pattern, "."]
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        output = subprocess.run(command, cwd=root, capture_output=True, check=False).stdout
        times.append(time.perf_counter() - started)
    rows = (row.split(b"\0", 1) for row in output.split(b"\n") if b"\0" in row)
    return {(path.decode().removeprefix("./"), int(rest.split(b":")[0])) for path, rest in rows}, min(times)


def all_rows(client: McpClient, arguments: Json) -> list[Json]:
    whole = {**arguments, "limit": 10**7, "token_budget": 10**9}
    rows: list[Json] = structured(client, "code_search", whole)["results"]
    return rows


def lines(root: Path, client: McpClient) -> Json:
    """Lines are compared in full, in the files that are indexed. What is timed is the first page with its total."""
    indexed = {row["file"] for row in all_rows(client, {"query": "^", "mode": "regex", "target": "file"})}
    # Rutter decodes these, and so finds lines in them that ripgrep cannot.
    legacy = {file for file in indexed if not is_utf8(root / file)}
    differences, unindexed, times = {}, set(), []
    for mode, pattern in PATTERNS:
        arguments = {"query": pattern, "mode": mode}
        theirs, their_time = ripgrep(root, mode, pattern)
        ours = {(row["file"], row["line"]) for row in all_rows(client, arguments)}
        unindexed |= {file for file, _ in theirs} - indexed
        if differing := {(file, line) for file, line in ours ^ theirs if file in indexed and file not in legacy}:
            differences[pattern] = [f"{file}:{line}" for file, line in sorted(differing)][:5]
        times.append((min(client.call_tool("code_search", arguments).seconds for _ in range(RUNS)), their_time))
    ratios = [ours_time / their_time for ours_time, their_time in times]
    return {
        "patterns": len(PATTERNS),
        "differences": differences,
        "files_that_only_ripgrep_reads": sorted(unindexed),
        "files_in_legacy_encodings": sorted(legacy),
        "median_ms": {name: milliseconds([pair[at] for pair in times]) for at, name in enumerate(("rutter", "rg"))},
        "ratio": {"median": round(statistics.median(ratios), 2), "worst": round(max(ratios), 2)},
    }


def is_utf8(path: Path) -> bool:
    content = path.read_bytes()
    return content.decode(errors="replace").encode() == content


def milliseconds(seconds: list[float]) -> float:
    return round(statistics.median(seconds) * 1000, 2)


def latencies(client: McpClient, names: list[str]) -> Json:
    lookups = [client.call_tool("code_search", {"query": name, "mode": "symbol"}).seconds for name in names]
    questions = [client.call_tool("code_explore", {"query": question}).seconds for question in QUESTIONS]
    return {"lookup_p50_ms": milliseconds(lookups), "question_p50_ms": milliseconds(questions)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with product(parser.parse_args().folder) as rutter:
        rutter.run("index", rutter.root)
        with rutter.serve("--structured") as client:
            functions = all_rows(client, {"query": "*", "mode": "symbol", "kinds": ["function", "method", "class"]})
            names = sorted({row["name"] for row in functions})
            report = lines(rutter.root, client)
        with rutter.serve() as client:
            report |= latencies(client, random.Random(0).sample(names, min(LOOKUPS, len(names))))
    json.dump(report, sys.stdout, indent=2, ensure_ascii=False)
    print()
    return 1 if report["differences"] else 0


if __name__ == "__main__":
    sys.exit(main())
