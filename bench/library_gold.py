#!/usr/bin/env python3
"""Ask a language server where calls drawn at random lead, in a git repository whose dependencies are installed.

OUTPUT.jsonl gets the calls that lead into an installed package, and OUTPUT.own.jsonl those that lead to the
repository's own code. Each has one row a call, in the order drawn:
  file, line, name  the callee's name; the path is relative to the folder, and lines are 1-based
  declarations      every {file, line} that the server gives, overloads included; the paths are absolute

Calls are found by their spelling, a name before an argument list, so macros and struct literals are not drawn.
A call of a variable leads to the variable.

Example:
    library_gold.py app .py gold/app -- pyright-langserver --stdio
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from mcp_client import Json

INSTALLED = re.compile(r"/(node_modules|site-packages|vendor|registry/src|git/checkouts|pkg/mod)/")
STANDARD = re.compile(r"/(node_modules/typescript/lib|node_modules/@types/node|typeshed-fallback)/")
PARENTHESIS = re.compile(r"[()]")
REST_OF_LINE = re.compile(r"\s*.*")
ANGLE_BRACKETS = r"<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>"


@dataclass(frozen=True)
class Language:
    identifier: str
    # Comments, declarations and patterns. It is sought in the line with the arguments cut out: `x = cart.«total» + 1`.
    not_a_call: str
    type_arguments: str = ""
    options: Json = field(default_factory=dict)


LANGUAGES = {
    ".ts": Language(
        "typescript",
        not_a_call=r"^\s*(//|/?\*)|\bfunction «|^\s*(async )?«.*» \{",
        type_arguments=ANGLE_BRACKETS,
        # The syntax server answers from one file alone while the project loads.
        options={"tsserver": {"useSyntaxServer": "never"}, "disableAutomaticTypingAcquisition": True},
    ),
    ".py": Language("python", not_a_call=r"^\s*#|\b(def|class) «"),
    ".go": Language("go", not_a_call=r"^\s*//|^func (\(.*\) )?«", type_arguments=r"\[[\w*., ]+\]"),
    ".rs": Language(
        "rust",
        not_a_call=(
            r"^\s*(//|#!?\[)|\b(fn|struct) «|«fn»"
            r"|(\bmatches!\(.*,| [@|]) [\w:(]*«[A-Z]|«[A-Z]\w*»(.*(=>| = )|[\s)]*(\| |if ))"
        ),
        type_arguments=f"::{ANGLE_BRACKETS}",
        options={
            "cargo": {"buildScripts": {"enable": False}},
            "procMacro": {"enable": False},
            "cachePriming": {"enable": False},
            "checkOnSave": False,
        },
    ),
}
# rust-analyzer leads past these methods of the standard library, to the `from`, `from_str` or `fmt` that they run.
RUST_FORWARDERS = {"into", "try_into", "parse", "to_string"}


@dataclass(frozen=True, order=True)
class Place:
    """As the protocol counts: from 0, and columns in UTF-16 units."""

    file: Path
    line: int
    column: int


class Server:
    def __init__(self, command: list[str], root: Path, language: Language) -> None:
        self._process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._ids = itertools.count()
        self._language = language
        self._opened: set[Path] = set()
        capabilities = {
            # A server that expects to be asked for diagnostics does not compute them unasked.
            "textDocument": {
                "diagnostic": {"dynamicRegistration": True},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
            },
            "experimental": {"serverStatusNotification": True},
        }
        parameters = {
            "processId": None,
            "rootUri": root.as_uri(),
            "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
            "capabilities": capabilities,
            "initializationOptions": language.options,
        }
        self._request("initialize", parameters)
        self._send({"method": "initialized", "params": {}})
        # rust-analyzer answers with nothing until it has loaded the workspace; the others make a request wait.
        while language.identifier == "rust" and not (self._receive().get("params") or {}).get("quiescent"):
            pass

    def definitions(self, place: Place) -> set[Place]:
        position = {"line": place.line, "character": place.column}
        found = self._ask("definition", place.file, {"position": position})
        starts = ((unquote(urlparse(location["uri"]).path), location["range"]["start"]) for location in found)
        return {Place(Path(path), start["line"], start["character"]) for path, start in starts}

    def symbols(self, file: Path) -> list[Json]:
        return self._ask("documentSymbol", file, {})

    def close(self) -> None:
        self._request("shutdown", None)
        self._send({"method": "exit"})
        self._process.communicate()

    def _ask(self, question: str, file: Path, parameters: Json) -> list[Json]:
        uri = file.as_uri()
        if file not in self._opened:
            self._opened.add(file)
            document = {"uri": uri, "languageId": self._language.identifier, "version": 1, "text": text(file)}
            self._send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        return self._request(f"textDocument/{question}", {"textDocument": {"uri": uri}, **parameters}) or []

    def _request(self, method: str, parameters: Json | None) -> Any:
        """The result, or None after an error, which is how gopls says that no name is at a place."""
        request_id = next(self._ids)
        self._send({"id": request_id, "method": method, "params": parameters})
        while True:
            message = self._receive()
            if "method" not in message and message["id"] == request_id:
                return message.get("result")

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._input.flush()

    def _receive(self) -> Json:
        headers = dict(line.split(b": ", 1) for line in iter(lambda: self._output.readline().strip(), b""))
        if not headers:
            raise SystemExit("the language server closed its output")
        message: Json = json.loads(self._output.read(int(headers[b"Content-Length"])))
        if "method" in message and "id" in message:
            self._send({"id": message["id"], "result": None})
        return message


@cache
def text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig")


def past_arguments(source: str, start: int) -> int:
    depth = 1
    for parenthesis in PARENTHESIS.finditer(source, start):
        depth += 1 if parenthesis[0] == "(" else -1
        if depth == 0:
            return parenthesis.end()
    return len(source)


def call_sites(file: Path, language: Language) -> Iterator[tuple[Place, str]]:
    source = text(file)
    for callee in re.finditer(rf"(?<![\w$])([A-Za-z_$][\w$]*)(?:{language.type_arguments})?\(", source):
        name, start = callee[1], callee.start()
        before = source[source.rfind("\n", 0, start) + 1 : start]
        after = REST_OF_LINE.match(source, past_arguments(source, callee.end()))
        assert after
        if not re.search(language.not_a_call, f"{before}«{name}»{after[0]}"):
            yield Place(file, source.count("\n", 0, start), len(before.encode("utf-16-le")) // 2), name


def overloads(symbols: list[Json], declaration: Place) -> Iterator[Place]:
    """The symbols that share a parent, a name and a kind with one that is declared on this line."""
    here = {(symbol["name"], symbol["kind"]) for symbol in symbols if name_line(symbol) == declaration.line}
    for symbol in symbols:
        if (symbol["name"], symbol["kind"]) in here:
            yield Place(declaration.file, name_line(symbol), 0)
        else:
            yield from overloads(symbol.get("children", []), declaration)


def name_line(symbol: Json) -> int:
    return int(symbol["selectionRange"]["start"]["line"])


def declarations(server: Server, site: Place, name: str) -> set[Place]:
    found = server.definitions(site)
    if site in found:
        return set()
    if site.file.suffix == ".rs" and name in RUST_FORWARDERS:
        return {place for place in found if f"fn {name}" in text(place.file).split("\n")[place.line]}
    if site.file.suffix == ".ts":
        # TypeScript gives only the overload that it chose.
        judged = (place for place in found if not STANDARD.search(str(place.file)))
        return found.union(*(overloads(server.symbols(place.file), place) for place in judged))
    return found


def is_own(file: Path, root: Path) -> bool:
    return file.is_relative_to(root) and not INSTALLED.search(f"/{file.relative_to(root)}")


def is_library(file: Path) -> bool:
    return bool(INSTALLED.search(str(file))) and not STANDARD.search(str(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suffix", choices=LANGUAGES)
    parser.add_argument("output", help="the path of both files, without .jsonl")
    parser.add_argument("server", nargs="+", help="the server's command, after --")
    parser.add_argument("--library", type=int, default=300, help="how many calls into packages to keep")
    parser.add_argument("--own", type=int, default=1500, help="how many calls of the repository's own code to keep")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    root, language = args.folder.resolve(), LANGUAGES[args.suffix]

    tracked = subprocess.check_output(["git", "ls-files", "-z", f"*{args.suffix}"], cwd=root, text=True)
    files = [root / path for path in tracked.split("\0") if path and is_own(root / path, root)]
    sites = [site for file in files for site in call_sites(file, language)]
    random.Random(args.seed).shuffle(sites)

    library: list[str] = []
    own: list[str] = []
    server = Server(args.server, root, language)
    for site, name in sites:
        if len(library) >= args.library and len(own) >= args.own:
            break
        found = sorted({(place.file, place.line + 1) for place in declarations(server, site, name)})
        row = {
            "file": str(site.file.relative_to(root)),
            "line": site.line + 1,
            "name": name,
            "declarations": [{"file": str(file), "line": line} for file, line in found],
        }
        if any(is_own(file, root) for file, _ in found):
            own.append(json.dumps(row) + "\n")
        elif any(is_library(file) for file, _ in found):
            library.append(json.dumps(row) + "\n")
    server.close()

    for ending, rows in ((".jsonl", library[: args.library]), (".own.jsonl", own[: args.own])):
        Path(args.output + ending).write_text("".join(rows))
        print(f"{args.output}{ending}: {len(rows)} calls")


if __name__ == "__main__":
    main()
