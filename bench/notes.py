"""Measure the memory on notes like a programmer's own: `notes.py speed | recall | durability`.

The notes are made from the docstrings of the running Python's standard library, each with its name and path.
"""

from __future__ import annotations

import argparse
import ast
import contextlib
import json
import os
import random
import signal
import statistics
import subprocess
import sysconfig
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from mcp_client import Json, McpClient, McpError
from product import Product, product, structured

QUESTIONS = 300
WRITERS, NOTES_EACH = 8, 500


@dataclass(frozen=True)
class Subject:
    name: str
    path: str
    doc: str


def subjects() -> list[Subject]:
    library = Path(sysconfig.get_path("stdlib"))
    found = {}
    for file in sorted(library.rglob("*.py")):
        path = file.relative_to(library)
        if {"test", "tests", "site-packages", "lib2to3"} & set(path.parts):
            continue
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                words = (ast.get_docstring(node) or "").split()[:40]
                if len(words) >= 10:
                    found[" ".join(words)] = Subject(node.name, path.as_posix(), " ".join(words))
    return list(found.values())


def question(subject: Subject, chance: random.Random) -> str:
    """What one might half remember of a note: its name or its file, and two of its words."""
    return " ".join([chance.choice([subject.name, Path(subject.path).name]), *chance.sample(subject.doc.split(), 2)])


def load(rutter: Product, about: list[Subject], kinds: list[str]) -> None:
    """Note `n` is about `about[n]`. Each 25 in a row share a session."""
    notes = (
        {
            "id": str(number),
            "content": f"{subject.name} in {subject.path}: {subject.doc}",
            "memory_type": kinds[number % len(kinds)],
            "created_at": "2025-01-01",
            "session": str(number // 25),
        }
        for number, subject in enumerate(about)
    )
    file = rutter.root / "notes.jsonl"
    file.write_text("".join(json.dumps(note) + "\n" for note in notes))
    rutter.run("memory", "import", file, "--root", rutter.root)
    file.unlink()


def timed(client: McpClient, query: str) -> tuple[float, float]:
    """The milliseconds of one retrieval by the clock, and of the server's CPU, which other load moves less."""
    threads = Path(f"/proc/{client.tree.pids()[0]}/task")

    def nanoseconds() -> dict[Path, int]:
        used = {}
        for thread in threads.iterdir():
            with contextlib.suppress(OSError):
                used[thread] = int((thread / "schedstat").read_text().split()[0])
        return used

    before = nanoseconds()
    seconds = client.call_tool("memory_retrieve", {"query": query}).seconds
    return seconds * 1000, sum(now - before.get(thread, 0) for thread, now in nanoseconds().items()) / 1e6


def speed(provider: str) -> Json:
    """Milliseconds for `memory_retrieve` over stdio, with its default budget."""
    pool, results = subjects(), {}
    for count in (10_000, 100_000):
        chance = random.Random(1)
        with tempfile.TemporaryDirectory() as folder, product(Path(folder), provider) as rutter:
            load(rutter, chance.choices(pool, k=count), ["fact", "event"])
            with rutter.serve() as client:
                queries = [question(subject, chance) for subject in chance.choices(pool, k=QUESTIONS + 1)]
                first, *rest = (timed(client, query) for query in queries)
            results[str(count)] = {
                clock: {"first": start, "p50": statistics.median(times), "p95": statistics.quantiles(times, n=20)[-1]}
                for clock, start, times in zip(("wall", "server CPU"), first, zip(*rest))
            }
    return results


def recall(provider: str) -> Json:
    """The same notes as facts, which stand alone, and as events, which their neighbours and sessions lift."""
    pool, results = subjects(), {}
    for kinds in (["fact"], ["event"], ["fact", "event"]):
        chance = random.Random(1)
        with tempfile.TemporaryDirectory() as folder, product(Path(folder), provider) as rutter:
            load(rutter, pool, kinds)
            ranks = []
            with rutter.serve("--structured") as client:
                for number in chance.sample(range(len(pool)), QUESTIONS):
                    query = question(pool[number], chance)
                    found = structured(client, "memory_retrieve", {"query": query, "limit": 10})
                    ids = [note["id"] for note in found["memories"]]
                    ranks.append(ids.index(str(number)) if str(number) in ids else 10)
        results["+".join(kinds)] = {f"hit@{k}": sum(rank < k for rank in ranks) / len(ranks) for k in (1, 5, 10)}
    return {"notes": len(pool), **results}


def write_notes(rutter: Product, writer: int) -> tuple[list[str], int]:
    """The ids that were acknowledged, and how often the server was killed. Even writers' servers are."""
    ids: list[str] = []
    kills = 0
    while len(ids) < NOTES_EACH:
        with rutter.serve() as client:
            killer = threading.Timer(random.uniform(0.2, 2), os.kill, (client.tree.pids()[0], signal.SIGKILL))
            if writer % 2 == 0:
                killer.start()
            try:
                while len(ids) < NOTES_EACH:
                    content = f"Writer {writer} has now stored its note number {len(ids)} of many"
                    note = {"content": content, "memory_type": ("fact", "event")[len(ids) % 2]}
                    ids.append(structured(client, "memory_store", note)["memoryId"])
            except (McpError, OSError):
                kills += 1
            killer.cancel()
    return ids, kills


class InRepository(Product):
    """Keeps its data where a user's goes: in git's folder."""

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.settings}


def durability(provider: str) -> Json:
    """How many acknowledged notes are missing after each thing that could lose them."""
    with tempfile.TemporaryDirectory() as folder:
        root, second = Path(folder, "first"), Path(folder, "second")
        root.mkdir()
        rutter = InRepository(root, root, {"RUTTER_EMBED_PROVIDER": provider})

        def git(*words: str | Path) -> None:
            identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
            subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)

        def missing(where: Path) -> int:
            lines = rutter.run("memory", "export", "--root", where).splitlines()
            return len(acknowledged - {json.loads(line)["id"] for line in lines})

        git("init")
        git("commit", "--allow-empty", "-m", "Start")
        with ProcessPoolExecutor(WRITERS) as writers:
            outcomes = list(writers.map(write_notes, [rutter] * WRITERS, range(WRITERS)))
        acknowledged = {note for ids, _ in outcomes for note in ids}
        lost = {"kills": missing(root)}
        git("clean", "-fdx")
        lost["git clean"] = missing(root)
        rutter.run("call", "index_update", '{"action": "rebuild"}')
        lost["rebuild"] = missing(root)
        git("worktree", "add", second)
        lost["second worktree"] = missing(second)
        return {"acknowledged": len(acknowledged), "kills": sum(kills for _, kills in outcomes), "lost after": lost}


def main() -> None:
    measures = {measure.__name__: measure for measure in (speed, recall, durability)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--provider", default="none")
    arguments = parser.parse_args()
    print(json.dumps(measures[arguments.measure](arguments.provider), indent=2))


if __name__ == "__main__":
    main()
