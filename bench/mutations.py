#!/usr/bin/env python3
"""Break a corpus on purpose, and compare what `code_changes` reports with the compiler's call sites.

Each trial removes one called function, or gives it one more required parameter. Functions for which the
gold cannot say what breaks are passed over: overloads, overrides and, for a new parameter, those with
optional ones. A reported line is judged only if the gold has a call by that name there; the rest are
imports, other references and implementations. A last trial re-indents and comments every mutated file.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from mcp_client import Json, McpClient
from product import product, structured

Line = tuple[str, int]
Target = tuple[str, int, str]

PARAMETER = {".py": "extra", ".ts": "extra: number", ".rs": "extra: u8", ".go": "extra int"}
RECEIVER = re.compile(r"\s*(&\s*('\w+\s+)?)?(mut\s+)?(self|cls|this)\b(\s*:[^,)]*)?,?")
OPTIONAL = re.compile(r"=(?!>)|\?:|\.\.\.|(^|,)\s*\*")


@dataclass
class Gold:
    callers: dict[Target, set[Line]] = field(default_factory=lambda: defaultdict(set))
    judged: set[tuple[str, int, str]] = field(default_factory=set)
    overloaded: set[Target] = field(default_factory=set)


@dataclass
class Score:
    trials: int = 0
    due: int = 0
    found: int = 0
    reported: int = 0


def read_gold(path: Path) -> Gold:
    gold = Gold()
    with gzip.open(path, "rt") as rows:
        for row in map(json.loads, rows):
            gold.judged.add((row["file"], row["line"], row["name"]))
            targets = [(each["file"], each["line"], each["name"]) for each in row["targets"]]
            for target in targets:
                gold.callers[target].add((row["file"], row["line"]))
            if len(targets) > 1:
                gold.overloaded.update(targets)
    return gold


def with_parameter(path: Path, lines: list[str], line: int, name: str) -> str | None:
    head, rest = "".join(lines[: line - 1]), "".join(lines[line - 1 :])
    opening = re.search(rf"\b{re.escape(name)}\)?\s*(<[^(]*>|\[[^(]*\])?\s*\(", rest)
    if not opening:
        return None
    at, depth = opening.end(), 1
    end = at
    while depth and end < len(rest):
        depth += {"(": 1, ")": -1}.get(rest[end], 0)
        end += 1
    if path.suffix != ".rs" and OPTIONAL.search(rest[at:end]):
        return None
    receiver = RECEIVER.match(rest, at)
    at = receiver.end() if receiver else at
    others = "" if rest[at : end - 1].strip() in ("", "void") else ", " + rest[at : end - 1]
    comma = ", " if receiver and not receiver[0].endswith(",") else ""
    return head + rest[:at] + comma + PARAMETER.get(path.suffix, "int extra") + others + rest[end - 1 :]


def without(path: Path, lines: list[str], symbol: Json) -> str:
    """Blank lines take its place, so that every other line keeps its number."""
    first, last = symbol["startLine"] - 1, symbol["endLine"]
    filler = re.sub(r"\S.*", "pass", lines[first]) if path.suffix == ".py" else "\n"
    return "".join([*lines[:first], filler, *["\n"] * (last - first - 1), *lines[last:]])


def mutable(client: McpClient, target: Target) -> Json | None:
    file, line, name = target
    where = f"{file}:{line}"
    symbols = structured(client, "code_explore", {"query": where})["symbols"]
    symbol: Json | None = next((each for each in symbols if each["file"] == file and each["name"] == name), None)
    if not symbol or symbol["kind"] not in ("function", "method"):
        return None
    return None if structured(client, "code_trace", {"symbol": where, "view": "hierarchy"})["results"] else symbol


def reported(client: McpClient) -> set[Line]:
    return {(row["file"], row["line"]) for row in structured(client, "code_changes", {})["broken"]}


def measure(root: Path, gold: Gold, trials: int, seed: int, verbose: bool) -> tuple[Score, int]:
    targets = sorted(gold.callers.keys() - gold.overloaded)
    random.Random(seed).shuffle(targets)
    score, touched = Score(), set()
    with product(root) as rutter, rutter.serve("--structured") as client:
        for target in targets:
            if score.trials == trials:
                break
            if not (symbol := mutable(client, target)):
                continue
            file, line, name = target
            path, removes = root / file, score.trials % 2 == 0
            original = path.read_text()
            lines = original.splitlines(keepends=True)
            gone = range(symbol["startLine"], symbol["endLine"] + 1) if removes else range(0)
            mutated = without(path, lines, symbol) if removes else with_parameter(path, lines, line, name)
            if not mutated:
                continue
            path.write_text(mutated)
            # A call may spell the function by an alias.
            found = {site for site in reported(client) if (*site, name) in gold.judged or site in gold.callers[target]}
            path.write_text(original)
            due = {site for site in gold.callers[target] if site[0] != file or site[1] not in gone}
            touched.add(path)
            score.trials += 1
            score.due += len(due)
            score.found += len(found & due)
            score.reported += len(found)
            if verbose and found != due:
                print(f"  {'remove' if removes else 'extend'} {target}: missed {due - found}, wrong {found - due}")
        for path in touched:
            comment = "# moved down\n" if path.suffix == ".py" else "// moved down\n"
            path.write_text(comment + re.sub(r"(?m)^ +", lambda indent: indent[0] * 2, path.read_text()))
        return score, len(reported(client))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that corpora.py printed")
    parser.add_argument("gold", type=Path, help="its gold/NAME.jsonl.gz")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="show each trial that was not exactly right")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(arguments.corpus, Path(scratch, "corpus"), symlinks=True))
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "corpus"]):
            subprocess.run(["git", *identity, *words], cwd=root, check=True)
        score, noise = measure(root, read_gold(arguments.gold), arguments.trials, arguments.seed, arguments.misses)
    print(
        f"{arguments.corpus.name}: {score.trials} trials, found {score.found} of {score.due} broken calls, "
        f"{score.found} of {score.reported} reported are real, {noise} reported after reformatting"
    )


if __name__ == "__main__":
    main()
