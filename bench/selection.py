"""The measure `tests` of quality.py: the test files that are named for a function, against those that really run it."""

from __future__ import annotations

import random
import statistics
from pathlib import Path

import corpora
import score_calls
from mcp_client import Json, McpClient
from product import product, structured

SAMPLE = 300


def tests(data: Path, _provider: str) -> Json:
    """Each row of the gold is a function, with the test files during which it ran."""
    report: Json = {}
    for path in sorted((data / "tests").glob("*.jsonl.gz")):
        name, rows = path.name.removesuffix(".jsonl.gz"), list(score_calls.read_rows(path))
        suite = {file for row in rows for file in row["tests"]}
        figures = []
        with product(corpora.folder(name)) as rutter:
            rutter.run("index", rutter.root)
            with rutter.serve("--structured") as client:
                for row in random.Random(0).sample(rows, min(SAMPLE, len(rows))):
                    figures.append(judge(named_files(client, f"{row['file']}:{row['line']}"), set(row["tests"]), suite))
        report[name] = {key: round(statistics.fmean(each[key] for each in figures), 3) for key in figures[0]}
    return report


def judge(ranked: list[str], real: set[str], suite: set[str]) -> dict[str, float]:
    named = set(ranked) & suite
    return {
        "safe": real <= named,
        "recall": len(real & named) / len(real),
        "none_named": not named,
        "share_named": len(named) / len(suite),
        "share_needed": len(real) / len(suite),
        "first_runs_it": bool(ranked) and ranked[0] in real,
    }


def named_files(client: McpClient, symbol: str) -> list[str]:
    """The file of each result, on every page."""
    arguments: Json = {"symbol": symbol, "view": "tests", "token_budget": 20000}
    files: list[str] = []
    while True:
        page = structured(client, "code_trace", arguments)
        files += [row["file"] for row in page["results"]]
        if not page.get("cursor"):
            return files
        arguments["cursor"] = page["cursor"]
