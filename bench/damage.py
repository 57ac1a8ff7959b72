#!/usr/bin/env python3
"""Damage a project's TypeScript and JavaScript as half-finished edits do, and count what is still read.

Each trial is a copy of one file, beside it, with one piece of damage. Its definitions and proven calls are compared
with those of the sound file, but for the damaged line and what was cut off. A call counts only with its caller and
target, so a function that has slipped into its neighbour loses its calls. What the sound file does not have is
spurious.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from product import Product, product

SUFFIXES = {".ts", ".tsx", ".js", ".jsx"}
DEFINITIONS = "MATCH (s:Symbol) WHERE s.file CONTAINS '.trial' RETURN s.file, s.line, s.name"
CUT = "cut-off file"

# The first group of each pattern is replaced.
DAMAGE = {
    "unclosed (": (r"\w\([^()'\"`]*(\))", ""),
    "unclosed [": (r"\[[^\[\]'\"`]*(\])", ""),
    "unclosed {": (r"^\s*(\})", ""),
    "unopened {": (r"\) (\{)$", ""),
    "unclosed string": (r"^[^'\"`]*['\"][^'\"]*(['\"])", ""),
    "unclosed template": (r"^[^`]*`[^`]*(`)", ""),
    "unclosed element": (r"(</[\w.]+>)", ""),
    "dangling .": (r"\w\.(\w+[^{(\[]*(\([^()]*\))?;)$", ""),
    "dangling =": (r" =( [^=]*;)$", ""),
    "conflict": (r"^(.*[;{])$", "<<<<<<< ours\n\\1\n=======\n\\1\n>>>>>>> theirs"),
    CUT: (r"\w(\w.*)$", ""),
}

Fact = tuple[int, str]


@dataclass
class Trial:
    kind: str
    sound: str
    line: int
    added_lines: int


def damage(lines: list[str], kind: str, rng: random.Random) -> tuple[int, list[str]] | None:
    """The number of the damaged line, and the new lines."""
    pattern, replacement = DAMAGE[kind]
    code = ((at, line) for at, line in enumerate(lines) if not line.lstrip().startswith(("/", "*", "import")))
    places = [(at, found) for at, line in code if (found := re.search(pattern, line))]
    if not places:
        return None
    at, found = rng.choice(places)
    damaged = lines[at][: found.start(1)] + found.expand(replacement) + lines[at][found.end(1) :]
    return at + 1, [*lines[:at], *damaged.split("\n"), *([] if kind == CUT else lines[at + 1 :])]


def plant(root: Path, count: int, rng: random.Random) -> dict[str, Trial]:
    files = sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES and 1000 < path.stat().st_size < 20_000)
    trials: dict[str, Trial] = {}
    for kind in DAMAGE:
        texts = ((path, path.read_text().split("\n")) for path in rng.sample(files, len(files)))
        made = ((path, lines, found) for path, lines in texts if (found := damage(lines, kind, rng)))
        for _, (path, lines, (line, damaged)) in zip(range(count), made, strict=False):
            sound, copy = (path.with_suffix(f".trial{tag}{path.suffix}") for tag in ("", len(trials)))
            shutil.copy(path, sound)
            copy.write_text("\n".join(damaged))
            added = max(len(damaged) - len(lines), 0)
            trials[str(copy.relative_to(root))] = Trial(kind, str(sound.relative_to(root)), line, added)
    return trials


def read(rutter: Product) -> dict[str, dict[str, set[Fact]]]:
    """For definitions and for calls, the facts of each file."""
    facts: dict[str, dict[str, set[Fact]]] = {"definitions": defaultdict(set), "calls": defaultdict(set)}
    for row in rutter.export("calls"):
        facts["calls"][row["file"]].add((row["line"], f"{row.get('caller')} {row['target_name']}"))
    cursor: list[str] = []
    while True:
        page = json.loads(rutter.run("query", DEFINITIONS, "--json", "--token-budget", "100000", *cursor))
        for file, line, name in page["rows"]:
            facts["definitions"][file].add((line, name))
        if not page.get("cursor"):
            return facts
        cursor = ["--cursor", page["cursor"]]


def compare(trial: Trial, sound: set[Fact], damaged: set[Fact]) -> Counter[str]:
    due = {(line, what) for line, what in sound if line < trial.line or (line > trial.line and trial.kind != CUT)}
    found = {(line, what) for line, what in damaged if line < trial.line}
    found |= {(line - trial.added_lines, what) for line, what in damaged if line > trial.line + trial.added_lines}
    return Counter(due=len(due), kept=len(due & found), spurious=len(found - due))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--trials", type=int, default=40, help="for each kind of damage")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, product(Path(scratch)) as rutter:
        shutil.copytree(options.project, rutter.root, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        trials = plant(rutter.root, options.trials, random.Random(options.seed))
        for what, facts in read(rutter).items():
            totals: dict[str, Counter[str]] = defaultdict(Counter)
            for path, trial in trials.items():
                for kind in (trial.kind, "all"):
                    totals[kind].update(compare(trial, facts[trial.sound], facts[path]))
            print(what)
            for kind, total in sorted(totals.items()):
                share = total["kept"] / max(total["due"], 1)
                print(f"  {kind:18} {share:.4f} of {total['due']:6} kept, {total['spurious']:4} spurious")


if __name__ == "__main__":
    main()
