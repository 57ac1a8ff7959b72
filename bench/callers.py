"""How whole and how short the lists of `callers` are. `quality.py` runs these."""

from __future__ import annotations

import ast
import contextlib
import random
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import corpora
import score_calls
from mcp_client import Json, McpClient
from product import product, structured

SAMPLE = 300
COMMON_NAMES = 20

Place = tuple[str, int]


@contextlib.contextmanager
def indexed(root: Path) -> Iterator[McpClient]:
    """A server that is still indexing would answer from a part of the project."""
    with product(root) as rutter:
        rutter.run("index", rutter.root)
        with rutter.serve("--structured") as client:
            yield client


def places(client: McpClient, symbol: str, possible: bool) -> Iterator[Place]:
    """The sites on every page of a trace."""
    arguments: Json = {"symbol": symbol, "possible": possible, "token_budget": 20000}
    while True:
        page = structured(client, "code_trace", arguments)
        yield from ((row["file"], row["line"]) for row in page.get("possible" if possible else "results", []))
        if not page.get("cursor"):
            return
        arguments["cursor"] = page["cursor"]


def runs(data: Path, _provider: str) -> Json:
    """Of the calls that really happen in a test suite, the share that `callers` proves, and that it lists at all."""
    report: Json = {}
    for gold in sorted((data / "runs").glob("*.jsonl.gz")):
        name, proven, listed = gold.name.removesuffix(".jsonl.gz"), [], []
        sites: dict[str, set[Place]] = {}
        for row in score_calls.read_rows(gold):
            sites.setdefault(f"{row['target_file']}:{row['target_line']}", set()).add((row["file"], row["line"]))
        with indexed(corpora.folder(name)) as client:
            for target in random.Random(0).sample(sorted(sites), min(SAMPLE, len(sites))):
                sure, maybe = set(places(client, target, False)), set(places(client, target, True))
                proven.append(len(sites[target] & sure) / len(sites[target]))
                listed.append(len(sites[target] & (sure | maybe)) / len(sites[target]))
        report[name] = {"proven": round(statistics.fmean(proven), 3), "listed": round(statistics.fmean(listed), 3)}
    return report


def possible(_data: Path, _provider: str) -> Json:
    """The count of possible callers of the methods in Django's source that have its most called names."""
    root = corpora.folder("django")
    called, methods = methods_and_calls(root)
    names = [name for name, _ in called.most_common() if name in methods][:COMMON_NAMES]
    with indexed(root) as client:
        counts = {
            name: [structured(client, "code_trace", {"symbol": it})["possibleTotal"] for it in methods[name]]
            for name in names
        }
    medians = {name: statistics.median(each) for name, each in counts.items()}
    return {"median": statistics.median(medians.values()), "by_name": medians}


def methods_and_calls(root: Path) -> tuple[Counter[str], dict[str, list[str]]]:
    """How often each name is called after a dot, and where the package defines methods of each name."""
    called: Counter[str] = Counter()
    methods: dict[str, list[str]] = {}
    for path in sorted(root.rglob("*.py")):
        try:
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
        except SyntaxError:
            continue
        file = path.relative_to(root).as_posix()
        called.update(it.func.attr for it in nodes if isinstance(it, ast.Call) and isinstance(it.func, ast.Attribute))
        members = (member for it in nodes if isinstance(it, ast.ClassDef) for member in it.body)
        for member in members if file.startswith("django/") else ():
            if isinstance(member, ast.FunctionDef) and not member.name.startswith("__"):
                methods.setdefault(member.name, []).append(f"{file}:{member.lineno}")
    return called, methods
