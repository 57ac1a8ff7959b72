#!/usr/bin/env python3
"""Measure what an application's installed libraries give, and what they cost.

FOLDER is a git repository with its dependencies installed, and GOLD what library_gold.py wrote for it. It is compared
with a copy that has only its own tracked files, for which no package cache is allowed.
"""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from mcp_client import Json
from product import Product

Site = tuple[str, int, str]


def site(row: Json) -> Site:
    return row["file"], row["line"], row["name"]


def read_gold(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def places(row: Json) -> set[tuple[Path, int]]:
    return {(Path(place["file"]).resolve(), place["line"]) for place in row["declarations"]}


def declared(rutter: Product, gold: list[Json], misses: bool) -> str:
    """How many of the libraries' calls lead to a declaration that the language's own tool names."""
    found: dict[Site, set[tuple[Path, int]]] = defaultdict(set)
    for row in rutter.export("references", "--external"):
        if place := row.get("declaration"):
            found[site(row)].add(((rutter.root / place["file"]).resolve(), place["line"]))
    right = [bool(found[site(row)] & places(row)) for row in gold]
    for row, is_right in zip(gold, right, strict=True):
        if misses and not is_right:
            print(" ", *site(row), "is", *min(places(row)), "and not", *min(found[site(row)], default=["nothing"]))
    wrong = sum(bool(found[site(row)]) and not is_right for row, is_right in zip(gold, right, strict=True))
    return f"{sum(right[:100])} of the first 100, {sum(right)} of {len(gold)}; {wrong} lead elsewhere"


def own_calls(rutter: Product, folder: Path, suffix: str, own: list[Json], theirs: list[Json]) -> str:
    """The share that proven.py gives, and the judged calls that are proven wrongly or are no longer listed."""
    rows = [row for row in rutter.export("calls", "--possible") if row["file"].endswith(suffix)]
    listed, proven = {site(row) for row in rows}, defaultdict(set)
    for row in rows:
        if not row.get("possible"):
            proven[site(row)].add(folder / row["target_file"])
    judged = [row for row in own + theirs if site(row) in proven]
    wrong = sum(not proven[site(row)] & {file for file, _ in places(row)} for row in judged)
    unlisted = sum(site(row) not in listed for row in own)
    share = f"{len(proven) / len(listed):.3f} of {len(listed)} sites proven"
    return f"{share}; {wrong} of {len(judged)} judged lead to the wrong file; {unlisted} of {len(own)} own not listed"


def seconds(rutter: Product, fresh: list[Path], *arguments: str) -> float:
    for folder in fresh:
        shutil.rmtree(folder, ignore_errors=True)
    start = time.perf_counter()
    rutter.run(*arguments)
    return time.perf_counter() - start


def times(bare: Product, installed: Product, cache: Path, runs: int) -> None:
    """The variants take turns, so that a busy machine slows each alike."""
    variants = {
        "cold index without": (bare, [bare.data]),
        "cold index with, nothing cached": (installed, [installed.data, cache]),
        "cold index with, their facts cached": (installed, [installed.data]),
        "restart without": (bare, []),
        "restart with": (installed, []),
    }
    taken = defaultdict(list)
    for _ in range(runs):
        for name, (rutter, fresh) in variants.items():
            taken[name].append(seconds(rutter, fresh, "index"))
    for name, values in taken.items():
        print(f"{name}: {statistics.median(values) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suffix", help="of the files that are judged, such as .ts")
    parser.add_argument("gold", type=Path, help="without .jsonl")
    parser.add_argument("--runs", type=int, default=9, help="for the times")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    folder = args.folder.resolve()
    theirs, own = (read_gold(Path(f"{args.gold}{ending}")) for ending in (".jsonl", ".own.jsonl"))
    with tempfile.TemporaryDirectory(prefix="rutter-libraries-") as name:
        scratch = Path(name)
        subprocess.run(["git", "clone", "-q", folder, scratch / "bare"], check=True)
        shutil.rmtree(scratch / "bare" / "vendor", ignore_errors=True)

        def user(root: Path, label: str) -> Product:
            folders = {"XDG_CONFIG_HOME": f"{scratch}/{label}-config", "XDG_CACHE_HOME": f"{scratch}/{label}-cache"}
            return Product(root, scratch / f"{label}-data", {"RUTTER_EMBED_PROVIDER": "none", **folders})

        bare, installed = user(scratch / "bare", "bare"), user(folder, "installed")
        installed.run("allow", "--libraries")
        print("library calls:", declared(installed, theirs, args.misses))
        print("without:", own_calls(bare, folder, args.suffix, own, theirs))
        print("with:", own_calls(installed, folder, args.suffix, own, theirs))
        times(bare, installed, scratch / "installed-cache", args.runs)


if __name__ == "__main__":
    main()
