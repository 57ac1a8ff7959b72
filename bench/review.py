"""Run `rutter review` over whole projects, as if each were one new change, and list what blocks.

Then damage their source files, one line in each, and count how many are blocked as syntax errors.
With --schema, also validate each project's SARIF against that JSON Schema, which needs the `jsonschema` package.
"""

from __future__ import annotations

import argparse
import collections
import importlib
import json
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

from mcp_client import Json
from product import binary, product

SOURCE = {".c", ".cc", ".go", ".h", ".java", ".js", ".py", ".rs", ".ts"}
MOST_DAMAGED = 100
# Each takes the first group of its pattern out of a line that starts as code does, and not as a comment.
DAMAGE = {
    "a closing parenthesis": r"^[ \t]*\w[^\n'\"`#/]*(\))(?:;|:| \{)$",
    "a closing brace": r"^(\})$",
    "the value of an assignment": r"^[ \t]+\w[\w .]* =( [\w.]+);$",
    "the end of a statement or a head": r"^[ \t]+(?:return \w+(;)(?=\n\s*\})|def \w+\(self\)(:))$",
}


def review(folder: Path) -> Json:
    """The SARIF log for a copy of the folder in a repository with no commit."""
    with tempfile.TemporaryDirectory(prefix="rutter-review-") as scratch:
        copy = shutil.copytree(folder, Path(scratch, "project"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "-q"], cwd=copy, check=True)
        with product(copy) as rutter:
            command = [str(binary()), "review", "--format", "sarif"]
            done = subprocess.run(command, cwd=copy, env=rutter.environment(), capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(f"{folder}: {done.stderr.decode(errors='replace')}")
    log: Json = json.loads(done.stdout)
    return log


def damaged(folder: Path, pattern: str) -> dict[str, str]:
    """Some of the folder's source files, each with one match of the pattern taken out."""
    chance, files = random.Random(1), {}
    paths = sorted(path for path in folder.rglob("*") if path.suffix in SOURCE and path.is_file())
    for path in chance.sample(paths, len(paths)):
        text = path.read_text(errors="replace")
        # Where a semicolon may be left out, that is no damage.
        is_optional = path.suffix in {".js", ".ts", ".rs"} and "return" in pattern
        if not is_optional and (found := list(re.finditer(pattern, text, re.MULTILINE))):
            match = chance.choice(found)
            start, end = match.span(match.lastindex or 0)
            files[path.relative_to(folder).as_posix()] = text[:start] + text[end:]
        if len(files) == MOST_DAMAGED:
            break
    return files


def unblocked(files: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="rutter-damaged-") as scratch:
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text)
        results = review(Path(scratch))["runs"][0]["results"]
    blocked = {file_of(it) for it in results if (it["ruleId"], it["level"]) == ("syntax-error", "error")}
    return sorted(files.keys() - blocked)


def file_of(result: Json) -> str:
    return unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--schema", type=Path, help="sarif-schema-2.1.0.json")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        log = review(folder)
        if arguments.schema:
            importlib.import_module("jsonschema").validate(log, json.loads(arguments.schema.read_bytes()))
        results = log["runs"][0]["results"]
        counts = collections.Counter(result["properties"]["severity"] for result in results)
        print(f"{folder.name}: {dict(counts)}{', valid SARIF' if arguments.schema else ''}")
        syntax = collections.Counter(result["level"] for result in results if result["ruleId"] == "syntax-error")
        print(f"  syntax errors: {syntax['error']} blocking, {syntax['warning']} suspected")
        for result in (result for result in results if result["level"] == "error"):
            region = result["locations"][0]["physicalLocation"]["region"]
            print(f"  {result['ruleId']} {file_of(result)}:{region['startLine']}  {region['snippet']['text']}")
        for name, pattern in DAMAGE.items():
            if files := damaged(folder, pattern):
                missed = unblocked(files)
                print(f"  without {name}: {len(files) - len(missed)} of {len(files)} blocked", *missed[:5])


if __name__ == "__main__":
    main()
