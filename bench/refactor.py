#!/usr/bin/env python3
"""Apply random renames, moves and deletions to a copy of a project, and run its own check after them.

A rename is of any symbol. A move gives a file or folder another name, another folder or a new one. A deletion is of a
symbol whose name only imports are proven to use. Nothing in doubt is included or left: such a trial counts as asked.
A name that the language or a library fixes, or that is generated, must be refused, and counts as fixed. Many random
moves and deletions are unsound, so those are drawn until enough are applied. The check runs once for each batch, and
then for the halves of a batch that fails it.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import random
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mcp_client import Json, McpClient
from product import product, structured

PAGE = 200
# For each move or deletion that is wanted.
MOST_DRAWS = 5
FIXED = ("must keep its name", "has no name of its own", "is generated or vendored", "not defined by code")
OUTCOMES = ("applied", "asked", "fixed", "refused")


@dataclass(frozen=True)
class Symbol:
    file: str
    line: int
    name: str
    qualified_name: str
    shares_line: bool

    def argument(self) -> str:
        return f"{self.file}#{self.qualified_name}" if self.shares_line else f"{self.file}:{self.line}"


def symbols(client: McpClient, suffix: str) -> list[Symbol]:
    found: list[tuple[str, int, str, str]] = []
    while True:
        query = (
            f"MATCH (s:Symbol) WHERE s.file ENDS WITH '{suffix}' RETURN s.file, s.line, s.name, s.qualifiedName "
            f"ORDER BY s.file, s.line, s.name SKIP {len(found)} LIMIT {PAGE}"
        )
        rows = structured(client, "graph_query", {"query": query, "token_budget": 50_000})["rows"]
        if not rows:
            counts = Counter(row[:2] for row in found)
            return [Symbol(*row, shares_line=counts[row[:2]] > 1) for row in found]
        found += map(tuple, rows)


def renames(defined: list[Symbol]) -> Iterator[Json]:
    for symbol in defined:
        suffix = "_ZQ" if symbol.name.isupper() else "_zq" if symbol.name.islower() else "Zq"
        yield {"action": "rename", "symbol": symbol.argument(), "new_name": symbol.name + suffix}


def moves(defined: list[Symbol], chance: random.Random) -> Iterator[Json]:
    files = sorted({PurePosixPath(symbol.file) for symbol in defined})
    folders = sorted({file.parent for file in files})
    drawn = set()
    for _ in range(100 * len(files)):
        path = chance.choice(folders if chance.random() < 0.25 else files)
        renamed = path.with_name(f"zq{path.name}") if path.name else path
        destination = chance.choice([renamed, chance.choice(folders) / path.name, path.parent / "zq" / path.name])
        if path != destination and path not in destination.parents and (path, destination) not in drawn:
            drawn.add((path, destination))
            yield {"action": "move", "path": str(path), "destination": str(destination)}


@dataclass
class Run:
    client: McpClient
    root: Path
    check: str
    verbose: bool

    def failure(self) -> str:
        """What the check printed, if it failed."""
        done = subprocess.run(self.check, shell=True, cwd=self.root, capture_output=True, text=True, check=False)
        return (done.stdout + done.stderr)[-1200:] or "no output" if done.returncode else ""

    def apply(self, trial: Json, dry_run: bool) -> tuple[str, float]:
        result = self.client.call_tool("refactor", {**trial, "dry_run": dry_run})
        content = {} if result.is_error else result.raw["structuredContent"]
        refusal = "fixed" if any(words in result.text for words in FIXED) else "refused"
        outcome = refusal if result.is_error else "asked" if content["inDoubt"] else "applied"
        if self.verbose and dry_run and outcome != "applied":
            print(f"  {outcome} {list(trial.values())}: {content.get('inDoubt', [result.text])[:2]!s:.400}")
        return outcome, result.seconds

    @contextlib.contextmanager
    def undone(self) -> Iterator[None]:
        yield
        for words in (["checkout", "-q", "."], ["clean", "-qfd"]):
            subprocess.run(["git", *words], cwd=self.root, check=True)

    def count_broken(self, trials: list[Json]) -> int:
        with self.undone():
            # An earlier trial may have taken away what a later one names.
            put_off = [trial for trial in trials if self.apply(trial, dry_run=False)[0] != "applied"]
            failure = self.failure() if put_off != trials else "the dry run passed, and the real one did not"
        if not failure:
            return self.count_broken(put_off) if put_off else 0
        if len(trials) == 1:
            print(f"  BROKEN {list(trials[0].values())}\n{failure}")
            return 1
        half = len(trials) // 2
        return max(1, self.count_broken(trials[:half]) + self.count_broken(trials[half:]))

    def measure(self, trials: Iterator[Json], count: int, draws: int, batch: int) -> str:
        outcomes: Counter[str] = Counter()
        applied: list[Json] = []
        seconds = []
        for trial in itertools.islice(trials, draws):
            if len(applied) == count:
                break
            outcome, took = self.apply(trial, dry_run=True)
            outcomes[outcome] += 1
            seconds.append(took)
            applied += [trial] * (outcome == "applied")
        broken = sum(self.count_broken(applied[at : at + batch]) for at in range(0, len(applied), batch))
        counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in OUTCOMES)
        return f"{counts}; {broken} broke the check; median {statistics.median(seconds or [0]) * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suffix", help="of the files whose symbols are tried, such as .rs")
    parser.add_argument("check", help="a shell command that succeeds on the folder as it is")
    parser.add_argument("--renames", type=int, default=100)
    parser.add_argument("--moves", type=int, default=30)
    parser.add_argument("--deletions", type=int, default=30)
    parser.add_argument("--batch", type=int, default=1, help="how many trials share one run of the check")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="show each trial that was not applied")
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(arguments.folder, Path(scratch, "project"), symlinks=True))
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "project", "--allow-empty"]):
            subprocess.run(["git", *identity, *words], cwd=root, check=True)
        with product(root) as rutter, rutter.serve("--structured", "--toolsets", "code,edit") as client:
            run = Run(client, root, arguments.check, arguments.misses)
            with run.undone():
                if failure := run.failure():
                    raise SystemExit(f"the check fails before any change:\n{failure}")
            defined = symbols(client, arguments.suffix)
            chance.shuffle(defined)
            used = {row["name"] for row in rutter.export("references") if row["role"] != "import"}
            unused = (symbol for symbol in defined if symbol.name not in used)
            deletions = ({"action": "delete", "symbol": symbol.argument()} for symbol in unused)
            kinds = {"renames": renames(defined), "moves": moves(defined, chance), "deletions": deletions}
            for name, trials in kinds.items():
                count = getattr(arguments, name)
                draws = count if name == "renames" else MOST_DRAWS * count
                print(f"{name}: {run.measure(trials, count, draws, arguments.batch)}", flush=True)


if __name__ == "__main__":
    main()
