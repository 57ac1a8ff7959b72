"""How much of real code parses cleanly, and how many of Universal Ctags' functions and types are found.

    cargo build --example outline
    python3 bench/languages.py target/debug/examples/outline LANGUAGE=FOLDER...

A tag counts as found if its file has a definition of that name, in any case and without its qualifier.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

# Ctags' words for a function or a type.
KINDS = {
    "class", "constructor", "enum", "func", "function", "implementation", "interface", "member", "method",
    "procedure", "program", "protocol", "record", "singletonMethod", "struct", "subroutine", "trait", "type",
    "typedef", "union",
}  # fmt: skip

Tag = tuple[str, str]


def plain(name: str) -> str:
    """`initWith:and:` is `initwith`, and `Shop::Cart.total` is `total`."""
    return re.split(r"::|\.", name)[-1].split(":")[0].strip("`\"'() ").lower()


def run(command: list[str], paths: list[str]) -> list[str]:
    done = subprocess.run(command, input="\n".join(paths), capture_output=True, text=True, errors="replace", check=True)
    return done.stdout.split("\n")


def tags(language: str, paths: list[str]) -> set[Tag]:
    command = ["ctags", "--output-format=json", "--extras=-{anonymous}", "-f", "-", "-L", "-"]
    if language == "objc":
        command.insert(1, "--language-force=ObjectiveC")
    rows = [json.loads(line) for line in run(command, paths) if line]
    kinds = KINDS if language == "python" else KINDS - {"member"}
    return {(row["path"], plain(row["name"])) for row in rows if row.get("kind") in kinds}


def measure(outline: str, language: str, folder: Path, shown: int) -> None:
    paths = sorted(str(path) for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    rows = [line.split("\t") for line in run([outline], paths)]
    gaps = {row[1]: int(row[3]) for row in rows if row[0] == "file" and row[2] == language}
    ours = {(row[1], plain(row[2])) for row in rows if row[0] == "def" and row[1] in gaps}
    theirs = tags(language, list(gaps))
    found = f"{len(theirs & ours):,} of {len(theirs):,} ({len(theirs & ours) / len(theirs):.1%})" if theirs else "-"
    clean = sum(count == 0 for count in gaps.values())
    print(f"| {language} | {folder.name} | {clean} of {len(gaps)} | {len(ours):,} | {found} |", flush=True)
    missed = sorted(theirs - ours)
    for path, name in missed[:: max(1, len(missed) // shown)][:shown] if shown else []:
        print(f"    {path}: {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("outline", help="the built `outline` example")
    parser.add_argument("corpora", nargs="+", metavar="LANGUAGE=FOLDER")
    parser.add_argument("--missed", type=int, default=0, help="show this many of the tags that were not found")
    arguments = parser.parse_args()
    print("| Language | Code | Clean files | Names defined | Ctags' functions and types found |\n|---|---|---|---|---|")
    for corpus in arguments.corpora:
        language, folder = corpus.split("=", 1)
        measure(arguments.outline, language, Path(folder), arguments.missed)


if __name__ == "__main__":
    main()
