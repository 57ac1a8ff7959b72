#!/usr/bin/env python3
"""Time every tool and view that needs no outside program or model, over stdio and on the command line. Linux only.

It prints a table, the slowest first. The project is a private copy, in which one function is renamed and not committed.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mcp_client import Json, McpClient, McpError
from peer_adapters.base import Peer, PeerError
from peer_adapters.rutter import Rutter
from peers import QUESTIONS, Probe, choose_probes, index, private_copy, wait_until_idle

TIMEOUT_SECONDS = 600.0


@dataclass(frozen=True)
class Row:
    name: str
    first_ms: float
    again_ms: float
    cpu_ms: float
    command_ms: float | None
    error: str


def calls(tools: list[Json], probe: Probe, other: Probe, common: str | None) -> Iterator[tuple[str, str, Json]]:
    """Each with a label. The views come from the server, so that none is missed."""

    def each(tool: str, argument: str, **arguments: object) -> Iterator[tuple[str, str, Json]]:
        schema = next(it["inputSchema"] for it in tools if it["name"] == tool)
        for value in schema["properties"][argument]["enum"]:
            yield value, tool, {argument: value, **arguments}

    file, folder = str(probe.file), str(probe.file.parent)
    yield "question", "code_explore", {"query": QUESTIONS[0]}
    yield "names", "code_explore", {"query": f"{probe.symbol} {other.symbol}"}
    yield from (it for it in each("code_search", "mode", query=probe.symbol) if it[0] != "semantic")
    yield "misspelt", "code_search", {"query": probe.symbol[:3] + probe.symbol[4:], "mode": "symbol"}
    for label, path in (("root", "."), ("folder", folder), ("file", file)):
        yield label, "code_outline", {"path": path}
    for symbol in filter(None, (probe.symbol, common)):
        for view, tool, arguments in each("code_trace", "view", symbol=symbol):
            goal = {"to": other.symbol} if view == "path" else {}
            yield f"{view} of {symbol}", tool, arguments | goal
    yield from each("code_changes", "view")
    yield "schema", "graph_query", {}
    query = f"MATCH (a)-[:CALLS]->(b) WHERE b.name = '{probe.symbol}' RETURN a.name"
    yield "callers", "graph_query", {"query": query}
    yield from each("code_architecture", "view")
    for view, tool, arguments in each("index_status", "view"):
        yield view, tool, arguments | ({"paths": [folder]} if view == "coverage" else {})
    yield "refresh", "index_update", {"action": "refresh"}
    note = f"`{probe.symbol}` must not block, because its callers hold a lock while it runs."
    yield "", "memory_store", {"content": note, "anchors": [file]}
    yield "", "session_start", {}
    yield "", "memory_retrieve", {"query": "what must not block"}
    yield "", "memory_status", {}
    yield "", "memory_compress", {"dry_run": True}
    yield "", "review_status", {}
    yield from each("knowledge_query", "view", target=file)
    yield "feedback", "knowledge_update", {"action": "feedback", "event": "test_pass", "target": file}
    yield "", "checkpoint", {"edits": [{"path": f"{folder}/added.txt", "content": "new\n"}], "dry_run": True}
    yield "", "restore_points", {}
    refactorings: dict[str, Json] = {
        "rename": {"symbol": f"{file}#{probe.symbol}", "new_name": f"{probe.symbol}2"},
        "move": {"path": file, "destination": f"{folder}/moved/{probe.file.name}"},
        "delete": {"symbol": f"{file}#{probe.symbol}"},
    }
    for action, arguments in refactorings.items():
        yield action, "refactor", {"action": action, "dry_run": True, **arguments}


def time_command(peer: Peer, tool: str, arguments: Json) -> float:
    started = time.perf_counter()
    command = [str(peer.executable()), "call", tool, json.dumps(arguments)]
    subprocess.run(command, cwd=peer.repository, env=peer.environment(), capture_output=True, check=False)
    return (time.perf_counter() - started) * 1000


def measure(peer: Peer, probes: list[Probe], args: argparse.Namespace) -> Iterator[Row]:
    probe, other, edited = probes[:3]
    command = [*peer.serve_command(), "--toolsets", "code,memory,review,knowledge,edit"]
    with McpClient(command, cwd=peer.repository, env=peer.environment(), timeout=TIMEOUT_SECONDS) as client:
        client.call_tool(*peer.lookup(probe.symbol))
        wait_until_idle(client.tree)
        started = client.call_tool("review_start", {"steps": ["the rename"]})
        review = {"review_id": started.raw["structuredContent"]["reviewId"], "step": 1, "file": str(edited.file)}
        for label, tool, arguments in [
            *calls(client.list_tools(), probe, other, args.common),
            ("", "review_chunk", review),
        ]:
            name = f"{tool} {label}".strip()
            if not re.search(args.only, name):
                continue
            cpu = client.tree.cpu_seconds()
            first = client.call_tool(tool, arguments)
            cpu = client.tree.cpu_seconds() - cpu
            again = client.call_tool(tool, arguments)
            on_command_line = None if args.stdio_only else time_command(peer, tool, arguments)
            error = first.text.splitlines()[0][:80] if first.is_error else ""
            yield Row(name, first.seconds * 1000, again.seconds * 1000, cpu * 1000, on_command_line, error)


def report(peer: Peer, args: argparse.Namespace) -> None:
    probes = choose_probes(args.sample or peer.repository)
    index(peer)
    path = peer.repository / probes[2].file
    text = path.read_bytes()
    try:
        path.write_bytes(text.replace(probes[2].symbol.encode(), b"renamed_" + probes[2].symbol.encode()))
        rows = sorted(measure(peer, probes, args), key=lambda row: -row.first_ms)
    finally:
        path.write_bytes(text)
    print("| Milliseconds | First call | Its CPU | Second call | Command line | Refused |\n|---|---|---|---|---|---|")
    for row in rows:
        command = "" if row.command_ms is None else f"{row.command_ms:.0f}"
        print(f"| {row.name} | {row.first_ms:.1f} | {row.cpu_ms:.0f} | {row.again_ms:.1f} | {command} | {row.error} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS_DIR")
    parser.add_argument("--common", metavar="SYMBOL", help="also trace this one, which should have many users")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the copy here, or use the one that is here")
    parser.add_argument("--sample", type=Path, metavar="DIR", help="draw the functions from this part of the project")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the rows whose names match")
    parser.add_argument("--stdio-only", action="store_true", help="do not time the command line")
    args = parser.parse_args()
    try:
        if args.keep and (work := args.keep.resolve()).joinpath("corpus").exists():
            report(Rutter(work, work / "corpus", work / "home"), args)
        else:
            with private_copy(Rutter.name, args.corpus, args.keep) as peer:
                report(peer, args)
    except (PeerError, McpError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
