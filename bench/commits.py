#!/usr/bin/env python3
"""Replays the latest commits of repositories, and lists all that `code_changes` calls broken in them. Prints JSON.

Each commit is laid over its parent as uncommitted work, in a clone. Code that was committed is nearly always sound,
so each row is either a false alarm or a fault that its author missed: read them.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from mcp_client import Json
from product import product, structured


def git(repository: Path, *words: str | Path) -> str:
    return subprocess.run(["git", "-C", repository, *words], capture_output=True, text=True, check=True).stdout


def replay(repository: Path, count: int, globs: list[str]) -> Json:
    commits = git(repository, "rev-list", "--no-merges", "--min-parents=1", f"-{count}", "HEAD", "--", *globs).split()
    broken: list[Json] = []
    to_check: list[int] = []
    with tempfile.TemporaryDirectory(prefix="rutter-commits-") as folder, product(Path(folder)) as rutter:
        git(repository, "clone", "--quiet", "--shared", "--no-checkout", ".", folder)
        git(rutter.root, "reset", "--quiet", "--hard", commits[-1])
        rutter.run("index", rutter.root)
        with rutter.serve("--structured") as client:
            for commit in reversed(commits):
                git(rutter.root, "reset", "--quiet", "--hard", commit)
                git(rutter.root, "reset", "--quiet", "--soft", f"{commit}^")
                changes = structured(client, "code_changes", {})
                broken += [{"commit": commit[:10]} | row for row in changes["broken"]]
                to_check.append(len(changes["toCheck"]))
    return {
        "commits": len(commits),
        "commits_with_broken": len({row["commit"] for row in broken}),
        "commits_to_check": sum(map(bool, to_check)),
        "to_check": sum(to_check),
        "broken": broken,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=25, help="commits of each repository")
    parser.add_argument("--touching", nargs="*", default=[], help="only commits that change such files, as in '*.py'")
    args = parser.parse_args()
    report = {str(path): replay(path.resolve(), args.count, args.touching) for path in args.repositories}
    print(json.dumps(report, indent=1, ensure_ascii=False))


if __name__ == "__main__":
    main()
