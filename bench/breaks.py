#!/usr/bin/env python3
"""Make the gold for `quality.py breaks`: small edits to a project, each with the lines that a compiler then refuses.

The edits are found by patterns, so that Rutter has no say in them. One is kept if the check reports a new error in
another file. The check runs in a copy of the folder, and must print each error on a line that starts with `file:line`
or `file(line`.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

ERROR = re.compile(r"^(?:vet: )?(?:\./)?([\w./-]+\.\w+)[:(](\d+)(?!.*\b(?:warning|note)\b)", re.MULTILINE)
BODY = r"\{\n(?:(?P=indent)\s.*\n|\n)*(?P=indent)\}\n"

RUST_FUNCTION = r"fn (?P<name>\w+)(?:<[^(\n]*>)?\("
RUST_RECEIVER = r"(?:\s*&?(?:'\w+ )?(?:mut )?self,\s*)?"
GO_FUNCTION = r"^(?P<indent>)func (?:\(.*?\) )?(?P<name>\w+)\("
JAVA_RESULT = r"^(?P<indent> +)(?:(?:public|protected|static|final|synchronized|abstract) )*"
JAVA_TYPE = r"(?!return|new|else|throw|private|public|protected|static)[\w.]+(?:<[^()\n]*>)?(?:\[\])?"
JAVA_FUNCTION = rf"{JAVA_RESULT}{JAVA_TYPE} (?P<name>\w+)\("

# For each kind of edit, a pattern whose group `at` is replaced, and the new text.
PATTERNS: dict[str, dict[str, tuple[str, str]]] = {
    ".rs": {
        "remove a function": (
            rf"(?P<at>^(?P<indent> *)(?:///.*\n *|#\[.*\n *)*pub\S* {RUST_FUNCTION}[^{{;]*{BODY})",
            "",
        ),
        "add a parameter": (rf"{RUST_FUNCTION}{RUST_RECEIVER}\s*(?P<at>)\w+: ", "_added: (), "),
        "make private": (rf"^ *(?P<at>pub\S* )(?:const )?{RUST_FUNCTION}", ""),
        "stop exporting": (r"^(?P<at>pub\S* )(?:struct|enum|trait|const|type) (?P<name>\w+)", ""),
        "remove a field": (r"(?P<at>^(?: +(?:///|#\[).*\n)* +pub\S* (?P<name>\w+): .*,\n)", ""),
        "require a method": (r"^pub\S* (?:unsafe )?trait (?P<name>\w+)[^{]*\{(?P<at>)", " fn added(&self);"),
        "require a field": (r"^pub\S* struct (?P<name>\w+)\S* \{(?P<at>)\n(?: +///.*\n)* +pub", " pub added: (),"),
        "add a variant": (r"^pub\S* enum (?P<name>\w+)\S* \{(?P<at>)", " Added,"),
        "change a parameter's type": (rf"{RUST_FUNCTION}{RUST_RECEIVER}\s*\w+: (?P<at>[^,()<>]+)[,)]", "()"),
        "change the result's type": (rf"{RUST_FUNCTION}[^(){{]*\) -> (?P<at>[^{{;\n]+?)(?: \{{|;)", "[(); 3]"),
    },
    ".go": {
        "remove a function": (rf"(?P<at>{GO_FUNCTION}.*{BODY})", ""),
        "add a parameter": (rf"{GO_FUNCTION}(?P<at>)\w+ ", "added complex64, "),
        "remove a field": (r"(?P<at>^\t(?!return)(?P<name>\w+) +[\w*\[][\w.*\[\]]*\n)(?=(?:\t.*\n|\n)*\})", ""),
        "require a method": (r"^type (?P<name>\w+) interface \{\n(?P<at>)", "\tAdded()\n"),
        "change a field's type": (r"^\t(?!return)(?P<name>\w+) +(?P<at>[\w*\[][\w.*\[\]]*)$", "chan int"),
        "change an alias": (r"^type (?P<name>\w+) (?P<at>(?!struct|interface).*)$", "chan int"),
        "change a parameter's type": (rf"{GO_FUNCTION}\w+ (?P<at>[\w.*\[\]]+)[,)]", "chan int"),
        "change the result's type": (rf"{GO_FUNCTION}[^()]*\) (?P<at>[\w.*\[\]]+) \{{", "chan int"),
    },
    ".java": {
        "remove a function": (rf"(?P<at>(?:^ +@Override\n)?{JAVA_FUNCTION}[^{{;]*{BODY})", ""),
        "add a parameter": (rf"{JAVA_FUNCTION}(?P<at>)\w[^;]*?\{{", "Thread added, "),
        "make private": (
            rf"^ +(?P<at>(?:public |protected )?)(?:static )?{JAVA_TYPE} (?P<name>\w+)\(.*\{{",
            "private ",
        ),
        "stop exporting": (r"^(?P<at>public )(?:abstract |final )?(?:class|interface|enum) (?P<name>\w+)", ""),
        "remove a field": (rf"(?P<at>^ {{4}}(?:(?:public|static|final) )+{JAVA_TYPE} (?P<name>\w+)(?: =.*)?;\n)", ""),
        "require a method": (
            r"^ *(?:\w+ )*(?:interface|abstract class) (?P<name>\w+).*\{(?P<at>)",
            " abstract void added();",
        ),
        "change a parameter's type": (rf"{JAVA_FUNCTION}(?P<at>{JAVA_TYPE}) \w+[,)]", "Thread"),
        "change the result's type": (rf"{JAVA_RESULT}(?P<at>(?!void){JAVA_TYPE}) (?P<name>\w+)\(", "Thread"),
    },
}


@dataclass(frozen=True)
class Edit:
    kind: str
    name: str
    file: str
    start: int
    end: int
    text: str


def edits(sources: dict[str, str], kind: str, pattern: str, text: str) -> Iterator[Edit]:
    """Those whose name another file has too. Offsets are in bytes."""
    files_with = Counter(word for source in sources.values() for word in set(re.findall(r"\w+", source)))
    for file, source in sources.items():
        for found in re.finditer(pattern, source, re.MULTILINE):
            if files_with[found["name"]] > 1:
                start, end = (len(source[:offset].encode()) for offset in found.span("at"))
                yield Edit(kind, found["name"], file, start, end, text)


def errors(root: Path, command: list[str]) -> set[tuple[str, int]]:
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return {(file, int(line)) for file, line in ERROR.findall(done.stdout) if (root / file).is_file()}


def trials(root: Path, suffix: str, command: list[str], each: int, seed: int) -> Iterator[dict[str, object]]:
    paths = sorted(root.rglob(f"*{suffix}"))
    sources = {path.relative_to(root).as_posix(): path.read_bytes().decode() for path in paths}
    known = errors(root, command)
    for kind, (pattern, text) in PATTERNS[suffix].items():
        candidates, kept = list(edits(sources, kind, pattern, text)), 0
        random.Random(seed).shuffle(candidates)
        for edit in candidates[: 3 * each]:
            original = sources[edit.file].encode()
            (root / edit.file).write_bytes(original[: edit.start] + edit.text.encode() + original[edit.end :])
            new = sorted(place for place in errors(root, command) - known if place[0] != edit.file)
            (root / edit.file).write_bytes(original)
            print(f"{kind}: {edit.name}: {len(new)} errors elsewhere", file=sys.stderr)
            if new:
                yield asdict(edit) | {"broken": [f"{file}:{line}" for file, line in new]}
                kept += 1
            if kept == each:
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("check", help="the command that checks it")
    parser.add_argument("output", type=Path, help="such as bench/breaks/NAME.jsonl.gz")
    parser.add_argument("--each", type=int, default=4, help="edits of each kind; three times as many are tried")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    suffix = max(PATTERNS, key=lambda suffix: sum(1 for _ in arguments.folder.rglob(f"*{suffix}")))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(arguments.folder, Path(scratch, "project"), symlinks=True))
        rows = list(trials(root, suffix, shlex.split(arguments.check), arguments.each, arguments.seed))
    arguments.output.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode(), mtime=0))


if __name__ == "__main__":
    main()
