#!/usr/bin/env python3
"""Replays a real commit: a model finds and reads what its subject needs, with Rutter alone or with grep alone.

    replay.py choose REPO COUNT            prints commits that suit, drawn with a fixed seed
    replay.py prepare REPO COMMIT TRIAL    makes TRIAL/rutter and TRIAL/grep, each with a checkout and a brief
    replay.py score TRIAL...               compares the two runs of each trial

Give each brief to a model that has seen neither the commit nor the other run. The brief tells it how to call its
tools through this script, which records every call and the bytes of its answer.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

from product import binary

ARMS = ("rutter", "grep")
TOOLS = ("code_explore", "code_search", "code_outline", "code_trace", "code_changes")
# Hosts cut a command's output here, so a model never pays for more.
LONGEST_ANSWER = 30_000
RECENT_COMMITS = 200
CHORE = re.compile(
    r"\b(bump|deps|dependenc\w+|typos?|revert|release|translations?|version|lint\w*|docs?|ci|tests?)\b", re.I
)
# Whoever finds the source language's file has found its translations, and nobody looks for a generated file.
UNSOUGHT = re.compile(r"(locales?|translations)/(?!en[._/])|\.lock$|-lock\.|go\.sum$|\.snap$|CHANGELOG", re.I)

BRIEF = """You are about to make this change in a repository: "{subject}"

Do not make it. Find and read what you would need in order to make it: stop once you have seen the very lines of every
existing file that you would edit, tests and docs included. Work as you normally would, wasting neither calls nor bytes.

{tools}

Look at the repository in no other way. When you are done, name the existing files that you would edit:
    {call} done PATH...
"""
GREP = """Your only tool is a shell in the repository with rg, sed and git (and head, to cut their output):
    {call} 'COMMAND LINE'"""
RUTTER = """Your only tools are those of the Rutter server, below. Call one as:
    {call} TOOL 'JSON ARGUMENTS'

{instructions}

{listing}"""


def git(repository: Path, *words: str) -> str:
    return subprocess.run(["git", "-C", repository, *words], capture_output=True, text=True, check=True).stdout


def sought(repository: Path, commit: str) -> list[str]:
    """The files that were there before the commit and that it edited."""
    edited = git(repository, "diff", "--name-only", "--no-renames", "--diff-filter=MD", f"{commit}^", commit)
    return [path for path in edited.splitlines() if not UNSOUGHT.search(path)]


def choose(repository: Path, count: int) -> None:
    rows = git(repository, "log", "--no-merges", f"-{RECENT_COMMITS}", "--format=%h %s").splitlines()
    telling = [row for row in rows if len(row.split()) > 6 and not CHORE.search(row)]
    suitable = [row for row in telling if 2 <= len(sought(repository, row.split()[0])) <= 10]
    print("\n".join(random.Random(1).sample(suitable, count)))


def environment(run: Path) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": str(run), "RUTTER_DATA_DIR": str(run / "data")}


def describe_server(run: Path) -> dict[str, str]:
    """What a host would put in the prompt."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "replay", "version": "1"}}
    with subprocess.Popen(
        [binary(), "mcp", run / "checkout"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment(run),
    ) as server:
        assert server.stdin and server.stdout
        results = []
        for method, params in (("initialize", hello), ("tools/list", {})):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            results.append(json.loads(server.stdout.readline())["result"])
    shown = ({key: tool[key] for key in ("name", "description", "inputSchema")} for tool in results[1]["tools"])
    listing = "\n".join(json.dumps(tool, separators=(",", ":")) for tool in shown if tool["name"] in TOOLS)
    return {"instructions": results[0]["instructions"], "listing": listing}


def prepare(repository: Path, commit: str, trial: Path) -> None:
    subject = git(repository, "log", "-1", "--format=%s", commit).strip()
    parent = git(repository, "rev-parse", f"{commit}^").strip()
    objects = git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    for arm in ARMS:
        run, checkout = trial / arm, trial / arm / "checkout"
        checkout.mkdir(parents=True)
        # It borrows the objects and has no ref but its head, so no later commit can be reached.
        git(checkout, "init", "--quiet")
        (checkout / ".git/objects/info/alternates").write_text(objects)
        git(checkout, "update-ref", "HEAD", parent)
        git(checkout, "read-tree", parent)
        subprocess.run(["git", "checkout-index", "--all", "--index", "--quiet"], cwd=checkout, check=False)
        call = run / "call"
        script = f"{sys.executable} {Path(__file__).resolve()}"
        call.write_text(f'#!/bin/sh\nRUTTER_BIN={binary()} exec {script} call {run} "$@"\n')
        call.chmod(0o755)
        if arm == "rutter":
            subprocess.run([binary(), "index", checkout], env=environment(run), stdout=subprocess.DEVNULL, check=True)
        tools = RUTTER.format(call=call, **describe_server(run)) if arm == "rutter" else GREP.format(call=call)
        (run / "brief.txt").write_text(BRIEF.format(subject=subject, tools=tools, call=call))
    (trial / "commit.json").write_text(json.dumps({"subject": subject, "files": sought(repository, commit)}))


def call(run: Path, words: list[str]) -> None:
    if words[0] == "done":
        (run / "done.json").write_text(json.dumps(words[1:]))
        return
    command = [str(binary()), "call", *words] if run.name == "rutter" else ["sh", "-c", " ".join(words)]
    output = subprocess.run(
        command,
        cwd=run / "checkout",
        env=environment(run),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    ).stdout[:LONGEST_ANSWER]
    answer = output.decode(errors="replace")
    with (run / "calls.jsonl").open("a") as log:
        print(json.dumps({"call": words, "bytes": len(output), "answer": answer}), file=log)
    print(answer)


def score(trials: list[Path]) -> None:
    totals = {arm: [0, 0, 0, 0] for arm in ARMS}
    print(
        "| Commit | Files | Rutter: bytes, calls, found, named | grep: bytes, calls, found, named |\n|---|---|---|---|"
    )
    for trial in trials:
        commit, cells = json.loads((trial / "commit.json").read_text()), []
        for arm in ARMS:
            calls = [json.loads(line) for line in (trial / arm / "calls.jsonl").read_text().splitlines()]
            named = {path for path in json.loads((trial / arm / "done.json").read_text()) if not UNSOUGHT.search(path)}
            figures = [sum(each["bytes"] for each in calls), len(calls), len(named & set(commit["files"])), len(named)]
            totals[arm] = [total + figure for total, figure in zip(totals[arm], figures, strict=True)]
            cells.append(", ".join(map(str, figures)))
        print(f"| {commit['subject']} | {len(commit['files'])} | {' | '.join(cells)} |")
    print(f"| all | | {' | '.join(', '.join(map(str, totals[arm])) for arm in ARMS)} |")
    print(f"Rutter took {totals['rutter'][0] / totals['grep'][0]:.2f} of the bytes.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("choose", "prepare", "call", "score"))
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("words", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    if given.action == "choose":
        choose(given.folder, int(given.words[0]))
    elif given.action == "prepare":
        prepare(given.folder, given.words[0], Path(given.words[1]).resolve())
    elif given.action == "call":
        call(given.folder, given.words)
    else:
        score([given.folder, *map(Path, given.words)])


if __name__ == "__main__":
    main()
