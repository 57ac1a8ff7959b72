#!/usr/bin/env python3
"""Edit a library, and hold what `code_changes` reports in a project that uses it against what a compiler refuses there.

Both folders are copied side by side, under their own names, and served as two roots. The edits are those of
`breaks.py`, of names that the user's source has too. The check runs in the user's copy, and must build it with the
library's.
"""

from __future__ import annotations

import argparse
import random
import re
import shlex
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from breaks import PATTERNS, edits, errors
from mcp_client import McpClient
from product import product, structured

Line = tuple[str, int]


def sources(root: Path, suffix: str) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): path.read_bytes().decode() for path in sorted(root.rglob(f"*{suffix}"))}


def reported(client: McpClient, library: Path, user: Path) -> tuple[set[Line], set[Line]]:
    """The user's lines that are called broken, and those to check."""
    result = structured(client, "code_changes", {"root": str(library)})

    def lines(name: str) -> set[Line]:
        return {(row["file"], row["line"]) for row in result[name] if row.get("root") == str(user)}

    return lines("broken"), lines("toCheck")


def measure(client: McpClient, library: Path, user: Path, check: list[str], each: int, seed: int) -> Counter[str]:
    suffix = max(PATTERNS, key=lambda suffix: len(sources(library, suffix)))
    own, used = sources(library, suffix), "\n".join(sources(user, suffix).values())
    names, known = set(re.findall(r"\w+", used)), errors(user, check)
    score: Counter[str] = Counter()
    for kind, (pattern, text) in PATTERNS[suffix].items():
        candidates = [it for it in edits(own | {"": " ".join(names)}, kind, pattern, text) if it.name in names]
        random.Random(seed).shuffle(candidates)
        kept = 0
        for edit in candidates[: 10 * each]:
            original = own[edit.file].encode()
            (library / edit.file).write_bytes(original[: edit.start] + edit.text.encode() + original[edit.end :])
            refused = {place for place in errors(user, check) - known if not place[0].startswith(("..", "/"))}
            broken, to_check = reported(client, library, user) if refused else (set(), set())
            (library / edit.file).write_bytes(original)
            if not refused:
                continue
            print(f"{kind}: {edit.name}: {len(refused)} refused, {len(broken)} broken, {len(to_check)} to check")
            score.update(
                {
                    "edits that break the user": 1,
                    "of them, with a refused line flagged": bool(refused & (broken | to_check)),
                    "lines refused": len(refused),
                    "of them, broken": len(refused & broken),
                    "of them, to check": len(refused & to_check),
                    "lines called broken and not refused": len(broken - refused),
                }
            )
            kept += 1
            if kept == each:
                break
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", type=Path, help="a git repository with no uncommitted work")
    parser.add_argument("user", type=Path)
    parser.add_argument("check", help="the command that checks the user")
    parser.add_argument("--each", type=int, default=4, help="edits of each kind; ten times as many are tried")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        library, user = (
            Path(shutil.copytree(folder, Path(scratch, folder.resolve().name), symlinks=True)).resolve()
            for folder in (arguments.library, arguments.user)
        )
        with product(library) as rutter, rutter.serve(str(user), "--structured") as client:
            score = measure(client, library, user, shlex.split(arguments.check), arguments.each, arguments.seed)
    for name, count in score.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
