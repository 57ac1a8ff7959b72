#!/usr/bin/env python3
"""Time Rutter on a very large C project, beside the floor, a tenth of the tree and `git status`. Linux only.

Build first with `cargo build --release --bins --example floor`. The report is JSON.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from mcp_client import Json, McpClient
from peer_adapters.base import Peer, PeerError, run
from peer_adapters.rutter import Rutter
from peers import (
    MIB,
    NAME_AND_PARENTHESIS,
    QUESTIONS,
    Probe,
    choose_probes,
    index,
    percentile,
    private_copy,
    time_calls,
    time_edit,
    wait_until_idle,
)
from product import binary

RUNS = 9
PROBES = 300
EDITS = 40
MOST_CALLED = 25
# How long a call waits for a first build.
WAIT_SECONDS = 20
KEYWORDS = {"if", "for", "while", "switch", "sizeof", "return", "defined"}
INCLUDE = re.compile(r"^#include <(.+)>", re.MULTILINE)


def copy_tenth(tree: Path, into: Path) -> None:
    """Every tenth file in the order of their paths, which keeps the whole tree's mix of files."""
    files = sorted(path for path in tree.rglob("*") if path.is_file() and not path.is_symlink())
    for path in files[::10]:
        copy = into / path.relative_to(tree)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def cold_index(peer: Peer) -> Json:
    floor = json.loads(run([binary().parent / "examples" / "floor", peer.repository]))
    shutil.rmtree(peer.index_folder(), ignore_errors=True)
    usage = index(peer)
    return {
        "floor": floor,
        "wall_s": round(usage.wall_seconds, 1),
        "cpu_s": round(usage.cpu_seconds, 1),
        "times_the_floor": round(usage.wall_seconds / floor["wall_s"], 2),
        "peak_rss_mib": round(usage.peak_rss_bytes / MIB),
        "disk_mib": round(sum(path.stat().st_size for path in peer.index_folder().iterdir()) / MIB),
        "ms_per_mb": round(usage.wall_seconds * 1000 / floor["mb"], 1),
        "rss_mib_per_mb": round(usage.peak_rss_bytes / MIB / floor["mb"], 2),
    }


def first_build(peer: Peer, probes: Sequence[Probe]) -> Json:
    """Calls to a server that has no index, one after the other until it has. Each is timed from the end of its wait."""
    shutil.rmtree(peer.index_folder(), ignore_errors=True)
    kinds = {"lookup": peer.lookup, "callers": peer.callers, "question": peer.question}
    late: list[tuple[str, int]] = []
    with McpClient(peer.serve_command(), cwd=peer.repository, env=peer.environment()) as client:
        for (kind, call), probe in zip(itertools.cycle(kinds.items()), probes, strict=False):
            seconds = client.call_tool(*call(QUESTIONS[0] if kind == "question" else probe.symbol)).seconds
            if seconds < WAIT_SECONDS:
                break
            late.append((kind, round((seconds - WAIT_SECONDS) * 1000)))
    usage = client.usage
    return {
        "ms_after_the_wait": late,
        "wall_s": round(usage.wall_seconds),
        "peak_rss_mib": round(usage.peak_rss_bytes / MIB),
    }


def restart(peer: Peer, probes: Sequence[Probe]) -> Json:
    """Restarts and `git status` take turns, so that both meet the same machine."""

    def first_answer(probe: Probe) -> float:
        started = time.perf_counter()
        with McpClient(peer.serve_command(), cwd=peer.repository, env=peer.environment()) as client:
            if probe.file.name not in client.call_tool(*peer.lookup(probe.symbol)).text:
                raise PeerError(f"{probe.symbol} was not found after a restart")
            return time.perf_counter() - started

    def git_status() -> float:
        started = time.perf_counter()
        run(["git", "status"], peer.repository, peer.environment())
        return time.perf_counter() - started

    git_status()
    ours, gits = zip(*((first_answer(probe), git_status()) for probe in probes[:RUNS]), strict=True)
    own, git = statistics.median(ours), statistics.median(gits)
    return {"ms": round(own * 1000), "git_status_ms": round(git * 1000), "times_git_status": round(own / git, 2)}


def most_common(sample: Path, find: Callable[[str], list[str]]) -> list[str]:
    """What `find` gives in the most C files of the sample."""
    counts = Counter(found for path in sample.rglob("*.c") for found in set(find(path.read_text(errors="replace"))))
    return [found for found, _ in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))]


def add_function(client: McpClient, peer: Peer, path: Path, before: bytes = b"") -> float:
    """Milliseconds from saving a file with one more function until a lookup shows it. The file is then put back."""
    text = path.read_bytes()
    try:
        symbol = f"freshly_added_{random.randrange(10**9)}"
        timing = time_edit(client, peer, path, text + b"\n" + before, symbol)
    finally:
        path.write_bytes(text)
    client.call_tool(*peer.lookup(symbol), timeout=600)
    return round(float(timing.get("wall_s", "inf")) * 1000)


def edits(client: McpClient, peer: Peer, probes: Sequence[Probe], sample: Path) -> Json:
    timings = [add_function(client, peer, peer.repository / probe.file) for probe in probes[:EDITS]]
    included = (peer.repository / "include" / name for name in most_common(sample, INCLUDE.findall))
    header, *_, other = [path for path in included if path.is_file()]
    include = f"#include <{other.relative_to(peer.repository / 'include')}>\n".encode()
    report = {
        "p50_ms": percentile(timings, 0.5),
        "p95_ms": percentile(timings, 0.95),
        "max_ms": max(timings),
        "most_included_header": str(header.relative_to(peer.repository)),
        "new_function_in_it_ms": add_function(client, peer, header),
        "new_include_in_it_ms": add_function(client, peer, header, include),
    }
    return report | {"edits_right_after_a_new_include_ms": edits_after(client, peer, probes, header, include)}


def edits_after(client: McpClient, peer: Peer, probes: Sequence[Probe], header: Path, include: bytes) -> list[int]:
    """Milliseconds until a new function's callers are answered, with no pause in which a snapshot could be written."""
    paths = [header, *(peer.repository / probe.file for probe in probes[:RUNS])]
    texts = {path: path.read_bytes() for path in paths}
    timings = []
    try:
        for number, (path, text) in enumerate(texts.items()):
            symbol = f"freshly_added_{number}"
            path.write_bytes(
                text + b"\n" + (include if path == header else b"") + f"void {symbol}(void) {{}}\n".encode()
            )
            answer = client.call_tool(*peer.callers(symbol), timeout=600)
            if answer.is_error:
                raise PeerError(answer.text)
            timings.append(round(answer.seconds * 1000))
    finally:
        for path, text in texts.items():
            path.write_bytes(text)
    return timings[1:]


def serve(peer: Peer, sample: Path) -> Json:
    probes = choose_probes(sample, PROBES)
    called = [name for name in most_common(sample, NAME_AND_PARENTHESIS.findall) if name not in KEYWORDS]
    report = {"restart": restart(peer, probes)}
    with McpClient(peer.serve_command(), cwd=peer.repository, env=peer.environment()) as client:
        wait_until_idle(client.tree)
        # The same calls twice: with the index still on disk, then in a new server with it in the system's cache.
        with (peer.index_folder() / "snapshot").open("rb") as snapshot:
            os.fsync(snapshot.fileno())
            os.posix_fadvise(snapshot.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        report["callers_from_disk"] = time_calls(client, [peer.callers(probe.symbol) for probe in probes])[0]
    with (peer.index_folder() / "snapshot").open("rb") as snapshot:
        while snapshot.read(MIB):
            pass
    with McpClient(peer.serve_command(), cwd=peer.repository, env=peer.environment()) as client:
        wait_until_idle(client.tree)
        kinds = {
            "lookup": [peer.lookup(probe.symbol) for probe in probes],
            "callers": [peer.callers(probe.symbol) for probe in probes],
            "callers_of_the_most_called": [peer.callers(name) for name in called[:MOST_CALLED]],
            "question": [peer.question(text) for text in QUESTIONS],
        }
        report |= {kind: time_calls(client, calls)[0] for kind, calls in kinds.items()}
        report["serving"] = {"peak_rss_mib": round(client.tree.peak_rss_bytes / MIB)}
        report["edit_until_visible"] = edits(client, peer, probes, sample)
    return report


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS_DIR")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the copies here, or use those that are here")
    parser.add_argument("--serve-only", action="store_true", help="do not time a cold index")
    parser.add_argument("--first-build", action="store_true", help="time calls during a first build instead")
    args = parser.parse_args()
    report: Json = {}
    try:
        with tempfile.TemporaryDirectory(prefix="scale-") as scratch:
            work = (args.keep or Path(scratch)).resolve()
            whole, tenth = (Rutter(work, work / name, work / "home") for name in ("corpus", "tenth"))
            if not tenth.repository.exists():
                with private_copy(Rutter.name, args.corpus, work):
                    copy_tenth(args.corpus, tenth.repository)
            if args.first_build:
                report = {"first_build": first_build(whole, choose_probes(tenth.repository, PROBES))}
            elif args.serve_only:
                index(whole)
            else:
                report = {"tenth": cold_index(tenth), "whole": cold_index(whole)}
            report |= serve(whole, tenth.repository)
    except (PeerError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print(json.dumps(report, indent=2))
    return 0


if __name__ == "__main__":
    sys.exit(main())
