#!/usr/bin/env python3
"""Count the whole-word occurrences of symbols' names that Rutter puts in no class, or in several."""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from mcp_client import Json
from product import product

# An export without a name of its own is sought under the names that import it.
ANONYMOUS = {"default", "exports"}


def words_in(root: Path, names: set[str]) -> tuple[dict[str, Counter[tuple[str, int]]], set[str]]:
    """For each name, its count on each line of the folder's UTF-8 files; and those files."""
    found: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    files: set[str] = set()
    for path in root.rglob("*"):
        file = path.relative_to(root).as_posix()
        if path.is_symlink() or not path.is_file() or file.split("/")[0] in {".git", ".rutter"}:
            continue
        try:
            text = path.read_bytes().decode()
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            files.add(file)
            for number, line in enumerate(text.split("\n"), 1):
                for word in filter(names.__contains__, re.findall(r"\w+", line)):
                    found[word][file, number] += 1
    return found, files


def check(root: Path, count: int) -> Json:
    with product(root) as rutter:
        rows = rutter.export("occurrences", "--symbols", str(count))
    rows = [row for row in rows if re.fullmatch(r"\w+", row["target_name"]) and row["target_name"] not in ANONYMOUS]
    expected, files = words_in(root, {row["target_name"] for row in rows})
    classes: Counter[str] = Counter()
    unaccounted: Counter[str] = Counter()
    in_several = 0
    for row in rows:
        places = [it for it in row["occurrences"] if not it.get("alias") and it["file"] in files]
        classed, written = Counter((it["file"], it["line"]) for it in places), expected[row["target_name"]]
        classes.update(it.get("kind") or it["class"] for it in places)
        unaccounted.update(file for file, _ in (written - classed).elements())
        in_several += (classed - written).total()
    return {
        "symbols": len(rows),
        "occurrences": classes.total(),
        "unaccounted": unaccounted.total(),
        "unaccounted_in": dict(unaccounted.most_common(5)),
        "in_several": in_several,
        "classes": dict(classes.most_common()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="with no ignored files, which are not the project's")
    parser.add_argument("--symbols", type=int, default=200, help="how many of each folder")
    args = parser.parse_args()
    for folder in args.folders:
        print(folder.name, json.dumps(check(folder, args.symbols)))


if __name__ == "__main__":
    main()
