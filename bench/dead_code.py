#!/usr/bin/env python3
"""Delete what `dead_code` lists from a copy of a project, and run its check. Then plant dead code, and look for it."""

from __future__ import annotations

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mcp_client import Json
from product import Product, product, structured

# A comment or an attribute right above a definition goes with it.
PREAMBLE = re.compile(rb"\s*(//|/\*|\*|#\[|#\s)")
ORIGINALS = (
    "MATCH (f:Function|Method|Class) WHERE NOT f.isTest AND f.kind <> 'constructor' AND f.lines > 1 AND f.lines < 60 "
    "RETURN f.file, f.name, f.line, f.endLine, f.kind"
)


def pages(rutter: Product, tool: str, arguments: Json, field: str) -> list[Json]:
    rows: list[Json] = []
    # A server would answer from an unfinished index.
    rutter.run("index", rutter.root)
    with rutter.serve("--structured") as client:
        page = structured(client, tool, arguments | {"token_budget": 20_000})
        while cursor := page.get("cursor"):
            rows += page[field]
            page = structured(client, tool, arguments | {"token_budget": 20_000, "cursor": cursor})
    return [*rows, *page[field]]


def listed(root: Path, path: str | None) -> list[Json]:
    arguments: Json = {"view": "dead_code", "include_exported": True} | ({"path": path} if path else {})
    with product(root) as rutter:
        return pages(rutter, "code_architecture", arguments, "deadCode")


def without(file: str, text: bytes, entries: Sequence[Json]) -> bytes:
    lines = text.splitlines(keepends=True)
    for entry in sorted(entries, key=lambda entry: -entry["line"]):
        first, last = entry["line"] - 1, entry["endLine"]
        indent = lines[first][: len(lines[first]) - len(lines[first].lstrip())]
        while first > 0 and PREAMBLE.match(lines[first - 1]):
            first -= 1
        # Lines keep their numbers, and a block of Python keeps a statement.
        lines[first:last] = [indent + b"pass\n" if file.endswith(".py") else b"\n"] + [b"\n"] * (last - first - 1)
    return b"".join(lines)


def passes_without(root: Path, check: str, entries: Sequence[Json]) -> bool:
    before = {file: (root / file).read_bytes() for file in {entry["file"] for entry in entries}}
    for file, text in before.items():
        (root / file).write_bytes(without(file, text, [entry for entry in entries if entry["file"] == file]))
    done = subprocess.run(["sh", "-c", check], cwd=root, capture_output=True, check=False)
    for file, text in before.items():
        (root / file).write_bytes(text)
    return done.returncode == 0


def alive(root: Path, check: str, entries: Sequence[Json]) -> list[Json]:
    """The entries without which the check fails, found by halving."""
    if not entries or passes_without(root, check, entries):
        return []
    half = len(entries) // 2
    found = alive(root, check, entries[:half]) + alive(root, check, entries[half:]) if half else []
    return found or list(entries)


def plant(root: Path, path: str | None, count: int) -> dict[str, str]:
    """Copies a definition of each of some files under a new name, right after itself. Gives each name's kind."""
    with product(root) as rutter:
        originals = pages(rutter, "graph_query", {"query": ORIGINALS}, "rows")
    random.Random(1).shuffle(originals)
    planted: dict[str, str] = {}
    touched: set[str] = set()
    for file, name, line, end_line, kind in map(list, originals):
        if len(planted) == count or file in touched or not file.startswith(path or ""):
            continue
        lines = (root / file).read_bytes().splitlines(keepends=True)
        own, word = b"".join(lines[int(line) - 1 : int(end_line)]), rb"\b%s\b" % re.escape(name.encode())
        is_bound_to_name = re.search(rb"\b(override|default)\b", lines[int(line) - 1])
        if not name.isidentifier() or name.startswith("__") or is_bound_to_name or not re.search(word, own):
            continue
        # It keeps the first letter, which in some languages says whether it is exported.
        new = f"{name[0]}planted{len(planted)}"
        lines.insert(int(end_line), b"\n" + re.sub(word, new.encode(), own))
        (root / file).write_bytes(b"".join(lines))
        planted[new] = kind
        touched.add(file)
    return planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", help="a shell command that passes in the folder, such as a build or the tests")
    parser.add_argument("--path", help="only the code in this folder of the project")
    parser.add_argument("--plant", type=int, default=100, help="how many dead definitions to plant")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="rutter-dead-") as scratch:
        root = shutil.copytree(args.folder, Path(scratch, "project"), symlinks=True)
        entries = listed(root, args.path)
        report: Json = {"listed": len(entries), "listed_by_default": sum(not it["exported"] for it in entries)}
        if args.check:
            if not passes_without(root, args.check, []):
                raise SystemExit("the check fails before anything is deleted")
            needed = alive(root, args.check, entries)
            report["alive"] = [f"{it['file']}:{it['line']} {it['qualifiedName']}" for it in needed]
            report["alive_by_default"] = sum(not it["exported"] for it in needed)
        planted = plant(root, args.path, args.plant)
        found = {entry["name"] for entry in listed(root, args.path)}
    for kind in sorted(set(planted.values())):
        names = {name for name in planted if planted[name] == kind}
        report[f"planted {kind}"] = {"found": len(names & found), "of": len(names)}
    print(json.dumps(report))


if __name__ == "__main__":
    main()
