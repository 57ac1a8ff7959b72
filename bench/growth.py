#!/usr/bin/env python3
"""Time Rutter on generated projects of awkward shapes, at one size and at ten times it. Linux only.

`shapes` prints each time and their ratio, which is near 10 where cost grows with the work. `stops` prints by how much
a call outlasts its time limit and its cancellation.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mcp_client import Json, McpClient, McpError
from product import Product, binary

Files = Mapping[str, str]

GIVE_UP_SECONDS = 120
# A file that is younger than this is read again at each look, since its time stamp may hide a later write.
SETTLE_SECONDS = 2.1
IDLE_SECONDS = 0.2


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


@dataclass
class Trial:
    """A scratch project, and what has been measured on it."""

    product: Product
    costs: dict[str, Cost | None] = field(default_factory=dict)

    def write(self, files: Files) -> None:
        for name, text in files.items():
            path = self.product.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    def commit(self, files: Files) -> None:
        self.write(files)
        git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
            subprocess.run([*git, *words], cwd=self.product.root, env=self.product.environment(), check=True)

    def index(self, name: str | None = "index") -> None:
        time.sleep(SETTLE_SECONDS)
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(
            [binary(), "index"],
            cwd=self.product.root,
            env=self.product.environment(),
            stdout=subprocess.DEVNULL,
            timeout=GIVE_UP_SECONDS,
            check=True,
        )
        wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        if name:
            self.costs[name] = Cost(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    @contextlib.contextmanager
    def server(self) -> Iterator[McpClient]:
        """One that has loaded the index and has nothing left to do."""
        with self.product.serve("--toolsets", "code,review,knowledge,edit") as client:
            client.call_tool("index_update", {"action": "refresh"})
            wait_until_idle(client)
            yield client

    def call(self, name: str, client: McpClient, tool: str, arguments: Json, *, expect: str) -> None:
        """Time a call whose answer, or refusal, must have the text `expect`."""
        self.costs[name] = None
        before = cpu_seconds(client)
        result = client.call_tool(tool, arguments, GIVE_UP_SECONDS)
        self.costs[name] = Cost(result.seconds, cpu_seconds(client) - before)
        if expect not in result.text:
            raise SystemExit(f"{name}: the answer lacks {expect!r}:\n{result.text[:600]}")

    def ask(self, name: str, tool: str, arguments: Json, *, expect: str) -> None:
        with self.server() as client:
            self.call(name, client, tool, arguments, expect=expect)


@contextlib.contextmanager
def trial(query_seconds: float = GIVE_UP_SECONDS) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory(prefix="rutter-growth-") as folder:
        root, home = Path(folder, "project"), Path(folder, "home")
        root.mkdir()
        (home / "config/rutter").mkdir(parents=True)
        (home / "config/rutter/rutter.toml").write_text(f"limits.query_seconds = {query_seconds}\n")
        folders = {f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("config", "data", "cache")}
        yield Trial(Product(root, home / "index", {"RUTTER_EMBED_PROVIDER": "none", "HOME": str(home), **folders}))


def cpu_seconds(client: McpClient) -> float:
    """From the server's own CPU clock, whose id is made as `clock_getcpuclockid` makes it."""
    return time.clock_gettime(~client.tree.pids()[0] << 3 | 2)


def wait_until_idle(client: McpClient, at_most: float = GIVE_UP_SECONDS) -> float:
    """Gives the seconds for which the server went on working."""
    started = last_work = time.perf_counter()
    used = cpu_seconds(client)
    while time.perf_counter() - last_work < IDLE_SECONDS and last_work - started < at_most:
        time.sleep(0.01)
        used, before = cpu_seconds(client), used
        if used - before > 0.001:
            last_work = time.perf_counter()
    return last_work - started


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(n) + "\n" for n in range(count))


def rust_globs(it: Trial, size: int) -> None:
    def module(n: int) -> str:
        other = (n + 1) % size
        return f"use crate::*;\npub struct S{n};\npub fn f{n}() -> Option<S{other}> {{ f{other}(); None }}\n"

    root = lines(size, lambda n: f"mod m{n};\npub use m{n}::*;")
    it.write({"Cargo.toml": '[package]\nname = "globs"\n', "src/lib.rs": root})
    it.write({f"src/m{n}.rs": module(n) for n in range(size)})
    it.index()


def typescript_barrel(it: Trial, size: int) -> None:
    it.write({"lib/index.ts": lines(size, lambda n: f'export * from "./m{n}";')})
    for n in range(size):
        it.write({f"lib/m{n}.ts": f"export function f{n}() {{ return {n}; }}\n"})
        it.write({f"app/u{n}.ts": f'import {{ f{n} }} from "../lib";\nexport function u{n}() {{ return f{n}(); }}\n'})
    it.index()
    with it.server() as client:
        it.write({f"lib/m{size - 1}.ts": f"export function f{size - 1}() {{ return [1].map((x) => x); }}\n"})
        it.call("edit of a body", client, "code_trace", {"symbol": f"f{size - 1}"}, expect="1 call site")
        it.write({"lib/index.ts": lines(size - 1, lambda n: f'export * from "./m{n}";')})
        it.call("edit of the barrel", client, "code_trace", {"symbol": "f0"}, expect="1 call site")


def java_overloads(it: Trial, size: int) -> None:
    """In one file, with calls whose argument's type is known and calls where it is not."""
    types = lines(size, lambda n: f"class T{n} {{}}")
    methods = lines(size, lambda n: f"  void f(T{n} x) {{}}")
    calls = lines(size, lambda n: f"  void g{n}(T{n} x) {{ f(x); f(Library.get()); }}")
    it.write({"A.java": f"{types}class A {{\n{methods}{calls}}}\n"})
    it.index()


def java_visitor(it: Trial, size: int) -> None:
    """The same overloads, each called from a file of its own, and all overridden."""
    it.write({"Visitor.java": "interface Visitor {\n" + lines(size, lambda n: f"  void visit(T{n} x);") + "}\n"})
    methods = lines(size, lambda n: f"  public void visit(T{n} x) {{}}")
    it.write({"Printer.java": f"class Printer implements Visitor {{\n{methods}}}\n"})
    it.write({f"T{n}.java": f"class T{n} {{ void accept(Visitor v) {{ v.visit(this); }} }}\n" for n in range(size)})
    it.index()


def java_inheritance(it: Trial, size: int) -> None:
    it.write({"C0.java": "class C0 { void run() {} void m0() {} }\n"})
    for n in range(1, size):
        body = f"void run() {{ super.run(); }} void m{n}() {{ m{n - 1}(); m0(); run(); }}"
        it.write({f"C{n}.java": f"class C{n} extends C{n - 1} {{ {body} }}\n"})
    it.index()


def go_interfaces(it: Trial, size: int) -> None:
    body = (
        "type Store interface{ Save(key string) error }\n"
        "type disk struct{}\n"
        "func (d disk) Save(key string) error { return nil }\n"
        "func unused() {}\n"
    )
    it.write({"go.mod": "module example.com/many\n"})
    it.write({f"p{n}/p.go": f"package p{n}\n{body}" for n in range(size)})
    it.index()
    it.ask("dead_code", "code_architecture", {"view": "dead_code"}, expect="unused")


def untyped_calls(it: Trial, size: int) -> None:
    for n in range(size):
        it.write({f"m{n}.py": f"class C{n}:\n    def save(self): ...\ndef _keep{n}(thing):\n    thing.save()\n"})
    it.index()
    it.ask("dead_code", "code_architecture", {"view": "dead_code"}, expect="_keep0")


def overrides(size: int) -> Files:
    heir = "from base import Base\nclass C{0}(Base):\n    def run(self, x):\n        return x\n"
    user = "def use{0}(it: Base):\n    return it.run(1)\n"
    files = {f"m{n}.py": (heir + user).format(n) for n in range(size)}
    return {**files, "base.py": "class Base:\n    def run(self, x):\n        return x\n"}


def changed_override(it: Trial, size: int) -> None:
    it.commit(overrides(size))
    it.write({"base.py": "class Base:\n    def run(self, x, y):\n        return x + y\n"})
    it.index(None)
    it.ask("changes", "code_changes", {}, expect="run")


def changed_overrides(it: Trial, size: int) -> None:
    """The method changes in every file, so that all the changed symbols have the same dependents."""
    files = overrides(size)
    it.commit(files)
    it.write({name: text.replace("self, x)", "self, x, y)") for name, text in files.items()})
    it.index(None)
    it.ask("changes", "code_changes", {}, expect=f"{size} uses broken")


def huge_file_of_types(it: Trial, size: int) -> None:
    """Half of the types are renamed, and the rest have a new field and a new signature."""

    def source(step: int) -> str:
        def definition(n: int) -> str:
            name, more = (f"C{n}_{step}", "") if n % 2 else (f"C{n}", ", y" * step)
            method = f"    def run(self, x{more}):\n        self.at = {n + len(more)}"
            return f"class {name}:\n{method}\ndef use{n}():\n    C{n}{'_0' * (n % 2)}().run(1)"

        return lines(size, definition)

    it.commit({"huge.py": source(0)})
    it.write({"huge.py": source(1)})
    it.index(None)
    with it.server() as client:
        for view in ("impact", "graph", "hunks"):
            it.call(view, client, "code_changes", {"view": view}, expect="huge.py")
        review = client.call_tool("review_start", {"steps": ["all"]}).raw["structuredContent"]["reviewId"]
        chunk = {"review_id": review, "step": 1, "file": "huge.py"}
        for name in ("review_chunk", "the same again"):
            it.call(name, client, "review_chunk", chunk, expect="NEEDS_WORK")


def moved_files(it: Trial, size: int) -> None:
    files = {n: f"import os\ndef job{n}(q):\n    log(q)\n    return os.sep + q\n" for n in range(size)}
    it.commit({f"old/job{n}.py": text for n, text in files.items()})
    shutil.rmtree(it.product.root / "old")
    it.write({f"new/task{n}.py": f"# Moved.\n{text}" for n, text in files.items()})
    it.index(None)
    it.ask("changes", "code_changes", {}, expect=f"{size} files changed")


def huge_file(it: Trial, size: int) -> None:
    def source(step: int) -> str:
        return lines(size, lambda n: f"def f{n}(x):\n    return f{(n + 1) % size}(x) + {step}")

    it.commit({"huge.py": source(1)})
    it.write({"huge.py": source(2)})
    it.index(None)
    it.ask("changes", "code_changes", {}, expect="huge.py")


def many_specs(it: Trial, size: int) -> None:
    """As many files in the folder as there are specs on it, all changed."""
    specs = {f"docs/spec-{n}.md": f"---\nid: SPEC-{n}\nimpacts: src/\n---\n# Spec {n}\n" for n in range(1, size + 1)}
    it.commit({**specs, **{f"src/m{n}.py": f"def f{n}():\n    return 1\n" for n in range(size)}})
    it.write({f"src/m{n}.py": f"def f{n}():\n    return 2\n" for n in range(size)})
    it.index(None)
    it.ask("changes", "code_changes", {}, expect="SPEC-")


def edited_json(it: Trial, size: int) -> None:
    it.commit({"data.json": json.dumps({f"key{n}": n for n in range(size)}, indent=1)})
    it.write({"data.json": json.dumps({f"key{n}": n + 1 for n in range(size)}, indent=1)})
    it.index(None)
    with it.server() as client:
        review = client.call_tool("review_start", {"steps": ["data"]}).raw["structuredContent"]["reviewId"]
        chunk = {"review_id": review, "step": 1, "file": "data.json"}
        it.call("review_chunk", client, "review_chunk", chunk, expect="PASS")


def large_checkpoint(it: Trial, size: int) -> None:
    """`size` is in kilobytes. Both calls are refused at the larger size."""
    it.write({"a.py": "def a(): ...\n"})
    it.index(None)
    with it.server() as client:
        content = {"path": "b.py", "content": "x = [1, 2]\n" * (size * 1000 // 11)}
        it.call("content", client, "checkpoint", {"edits": [content], "dry_run": True}, expect="b.py")
        path = {"path": "a/" * (size * 1000 // 80) + "b.py", "content": "x = 1\n"}
        it.call("a path a fortieth as long", client, "checkpoint", {"edits": [path], "dry_run": True}, expect="")


SHAPES: dict[Callable[[Trial, int], None], int] = {
    rust_globs: 60,
    typescript_barrel: 300,
    java_overloads: 100,
    java_visitor: 100,
    java_inheritance: 50,
    go_interfaces: 140,
    untyped_calls: 300,
    changed_override: 400,
    changed_overrides: 400,
    huge_file: 4000,
    huge_file_of_types: 1000,
    moved_files: 400,
    many_specs: 200,
    edited_json: 2000,
    large_checkpoint: 800,
}


def measure(shape: Callable[[Trial, int], None], size: int) -> dict[str, Cost | None]:
    with trial() as it:
        try:
            shape(it, size)
        except subprocess.TimeoutExpired:
            it.costs["index"] = None
        except McpError as error:
            print(f"{shape.__name__} at {size}: {error}")
        return it.costs


def report_shapes(names: list[str], scale: float) -> None:
    def shown(cost: Cost | None) -> str:
        return f"{cost.wall:.3f} / {cost.cpu:.3f}" if cost else "no answer"

    print("| Shape | Size | Step | Wall / CPU seconds | At ten times the size | Ratio of CPU |\n" + "|---" * 6 + "|")
    for shape, usual in SHAPES.items():
        if names and shape.__name__ not in names:
            continue
        size = max(2, round(usual * scale))
        small, large = measure(shape, size), measure(shape, 10 * size)
        for step, first in small.items():
            second = large.get(step)
            ratio = f"{second.cpu / first.cpu:.1f}" if first and second else ""
            print(f"| {shape.__name__} | {size} | {step} | {shown(first)} | {shown(second)} | {ratio} |", flush=True)


def report_stops(limit: float) -> None:
    """Each call is first sent with a time limit, and then sent with none and cancelled after as long."""
    chain = {f"big{n}.py": lines(2000, lambda m: f"def g{m}(x):\n    return g{m + 1}(x) + x * 2") for n in range(100)}
    calls: dict[str, tuple[str, Json]] = {
        "an endless query": ("graph_query", {"query": "MATCH (a), (b), (c), (d) RETURN count(*)"}),
        "a pattern on every line": ("code_search", {"query": r"\w", "mode": "regex", "target": "symbol"}),
        "changes": ("code_changes", {}),
        **{view: ("code_architecture", {"view": view}) for view in ("dead_code", "clusters", "duplicates", "hotspots")},
    }

    def overruns(query_seconds: float, overrun: Callable[[McpClient, str, Json], str]) -> list[str]:
        with trial(query_seconds) as it:
            it.commit(overrides(2000))
            it.write(chain)
            it.index(None)
            found = []
            for tool, arguments in calls.values():
                with it.server() as client:
                    found.append(overrun(client, tool, arguments))
            return found

    def at_limit(client: McpClient, tool: str, arguments: Json) -> str:
        result = client.call_tool(tool, arguments, GIVE_UP_SECONDS)
        if "time limit" not in result.text and result.seconds < limit:
            return "done in time | "
        return f"{result.seconds - limit:.2f} | {result.seconds + wait_until_idle(client, 10) - limit:.2f}"

    def at_cancellation(client: McpClient, tool: str, arguments: Json) -> str:
        request = client.start("tools/call", {"name": tool, "arguments": arguments})
        time.sleep(limit)
        client.notify("notifications/cancelled", {"requestId": request})
        worked = wait_until_idle(client, 10)
        client.request("ping", {})
        return "done in time" if request in client.finished else f"{worked:.2f}"

    print(f"| Call | Seconds from a limit of {limit} s to the answer | To idle | From cancellation to idle |")
    print("|---" * 4 + "|")
    for row in zip(calls, overruns(limit, at_limit), overruns(GIVE_UP_SECONDS, at_cancellation), strict=True):
        print("| " + " | ".join(row) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command")
    shapes = commands.add_parser("shapes", help="only the growth")
    shapes.add_argument("names", nargs="*", metavar="SHAPE", help=", ".join(shape.__name__ for shape in SHAPES))
    shapes.add_argument("--scale", type=float, default=1.0, help="multiplies each size")
    stops = commands.add_parser("stops", help="only the time limit and cancellation")
    stops.add_argument("--limit", type=float, default=0.1, help="in seconds")
    parser.set_defaults(names=[], scale=1.0, limit=0.1)
    arguments = parser.parse_args()
    if arguments.command != "stops":
        report_shapes(arguments.names, arguments.scale)
    if arguments.command != "shapes":
        report_stops(arguments.limit)


if __name__ == "__main__":
    main()
