"""Keep one server busy with edits and queries, and show what it holds as it goes: `soak.py PATH`.

It works on a copy of PATH, which must have Python source. The project keeps its size, so whatever grows is a leak.
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from mcp_client import Json, McpClient
from product import Product, product

MIB = 1 << 20
NOTES = 200
SCRATCH_FILES = 20
# Long enough for a server to save its edits, and for its pool to let spare threads go.
SETTLE_SECONDS = 15
# A server saves its edits once it has been left alone for half a second.
LULL_SECONDS = 0.6
EDITS_BETWEEN_LULLS = 250


class Editor:
    """Gives functions new names, and makes and removes files and folders. No name is used twice."""

    def __init__(self, root: Path, chance: random.Random) -> None:
        self.root, self.chance = root, chance
        self.originals = {path: path.read_bytes() for path in sorted(root.rglob("*.py"))}
        self.scratch: collections.deque[Path] = collections.deque()

    def edit(self, number: int) -> str:
        """Returns the name of the function that now exists."""
        name = f"soaked_{number}"
        function = f"\n\ndef {name}(value):\n    return len(repr(value))\n".encode()
        if number % 10 == 0:
            folder = self.root / f"scratch_{number}"
            folder.mkdir()
            (folder / "module.py").write_bytes(function)
            (folder / "notes.md").write_text(f"# Notes {number}\n\nSee [[{folder.name}/module.py]] and `{name}`.\n")
            self.scratch.append(folder)
            if len(self.scratch) > SCRATCH_FILES:
                shutil.rmtree(self.scratch.popleft())
            return name
        path = self.chance.choice(list(self.originals))
        # Half of the saves are by renaming, as many editors do it.
        written = path.with_suffix(".tmp") if number % 2 else path
        written.write_bytes(self.originals[path] + function)
        written.replace(path)
        return name


def queries(symbols: list[Json], notes: list[str], chance: random.Random) -> Callable[[], tuple[str, Json]]:
    def name() -> str:
        return str(chance.choice(symbols)["name"])

    def file() -> str:
        return str(chance.choice(symbols)["file"])

    def words() -> str:
        return " ".join(name().replace("_", " ") for _ in range(2))

    def cypher() -> str:
        return f"MATCH (a)-[:CALLS]->(b {{name: '{name()}'}}) RETURN a.name, count(*)"

    def view(*views: str) -> str:
        return chance.choice(views)

    mix: list[tuple[float, str, Callable[[], Json]]] = [
        (25, "code_trace", lambda: {"symbol": name(), "view": view("callers", "callees", "references", "impact")}),
        (20, "code_search", lambda: {"query": name(), "mode": view("symbol", "word")}),
        (10, "code_search", lambda: {"query": words(), "mode": "keyword"}),
        (15, "code_explore", lambda: {"query": f"how does {words()} work"}),
        (10, "code_outline", lambda: {"path": file()}),
        (7, "graph_query", lambda: {"query": cypher()}),
        (7, "memory_retrieve", lambda: {"query": words()}),
        (2, "memory_store", lambda: {"content": chance.choice(notes)}),
        (2, "index_status", lambda: {}),
        (1, "knowledge_query", lambda: {"view": view("search", "hubs")}),
        (0.7, "code_trace", lambda: {"symbol": f"missing_{chance.getrandbits(32)}"}),
        (0.2, "code_architecture", lambda: {"view": view("overview", "modules", "dead_code")}),
        (0.1, "code_changes", lambda: {"view": view("impact", "status")}),
    ]
    weights = [weight for weight, _, _ in mix]

    def query() -> tuple[str, Json]:
        [(_, tool, arguments)] = chance.choices(mix, weights)
        return tool, arguments()

    return query


def status(task: Path) -> dict[str, int]:
    fields = (line.split() for line in (task / "status").read_text().splitlines())
    return {field[0].rstrip(":"): int(field[1]) for field in fields if len(field) > 1 and field[1].isdigit()}


def holdings(process: Path, data: Path) -> dict[str, str]:
    sizes = dict.fromkeys(["index", "server.log", "audit.log", "memory.db", "WAL"], 0)
    for path in data.rglob("*"):
        kind = "WAL" if path.name.endswith("-wal") else next((it for it in sizes if path.name.startswith(it)), "index")
        with contextlib.suppress(FileNotFoundError):
            sizes[kind] += path.stat().st_size if path.is_file() else 0
    watches = 0
    for about in (process / "fdinfo").iterdir():
        with contextlib.suppress(FileNotFoundError):
            watches += about.read_text().count("inotify wd:")
    now = status(process)
    sizes = {"resident": now["VmRSS"] << 10, "heap": now["RssAnon"] << 10, **sizes}
    counts = {"files": len(os.listdir(process / "fd")), "watches": watches, "threads": now["Threads"]}
    return {key: f"{size / MIB:.2f}" for key, size in sizes.items()} | {key: str(it) for key, it in counts.items()}


def activity(process: Path) -> dict[str, tuple[int, int]]:
    """For each thread, its nanoseconds on a core and how often it was put on one."""
    numbers = {task.name: (task / "schedstat").read_text().split() for task in (process / "task").iterdir()}
    return {thread: (int(row[0]), int(row[2])) for thread, row in numbers.items()}


def idle(process: Path, seconds: float) -> str:
    before = activity(process)
    time.sleep(seconds)
    after = activity(process)
    spent, woken = (sum(now[at] - before.get(thread, (0, 0))[at] for thread, now in after.items()) for at in (0, 1))
    ended = len(before.keys() - after.keys())
    return f"Idle for {seconds:g} s: {spent / 1e6:.3f} ms of CPU, {woken} wake-ups, {ended} threads ended."


def soak(rutter: Product, client: McpClient, arguments: argparse.Namespace) -> None:
    chance = random.Random(1)
    targets = sorted({(row["target_name"], row["target_file"]) for row in rutter.export("calls")})
    symbols = [{"name": name, "file": file} for name, file in targets]
    notes = [
        f"`{row['name']}` in {row['file']} is kept as it is, since other code depends on that"
        for row in chance.choices(symbols, k=NOTES)
    ]
    editor, query = Editor(rutter.root, chance), queries(symbols, notes, chance)
    process = Path(f"/proc/{client.tree.pids()[0]}")
    asked, started, refused = 0, time.monotonic(), collections.Counter[str]()

    def report(edits: int) -> None:
        row = {"edits": str(edits), "queries": str(asked), "seconds": f"{time.monotonic() - started:.0f}"}
        row |= holdings(process, rutter.data)
        for cells in [list(row)] * (edits == 0) + [list(row.values())]:
            print(" ".join(f"{cell:>{max(len(title), 7)}}" for title, cell in zip(row, cells)), flush=True)

    print("Sizes are in MiB.")
    report(0)
    for number in range(1, arguments.edits + 1):
        name = editor.edit(number)
        if f"def {name}(" not in client.call_tool("code_search", {"query": name, "mode": "symbol"}).text:
            raise SystemExit(f"the call after edit {number} did not see it")
        asked += 1
        while asked < number * arguments.queries // arguments.edits:
            tool, given = query()
            result = client.call_tool(tool, given)
            if "a bug in Rutter" in result.text:
                raise SystemExit(f"{tool} {given}: {result.text}")
            refused[tool] += result.is_error
            asked += 1
        if number % EDITS_BETWEEN_LULLS == 0:
            time.sleep(LULL_SECONDS)
        if number % max(arguments.edits // 10, 1) == 0:
            report(number)
    time.sleep(SETTLE_SECONDS)
    report(arguments.edits)
    print(f"Refused, some on purpose: {dict(+refused)}.")
    print(idle(process, arguments.idle))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=100_000)
    parser.add_argument("--idle", type=float, default=60, help="seconds for which the idle server is watched")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(arguments.path, Path(folder, "project"), ignore=shutil.ignore_patterns(".git"))
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)
        with product(root) as rutter, rutter.serve("--toolsets", "code,memory,knowledge") as client:
            soak(rutter, client, arguments)


if __name__ == "__main__":
    main()
