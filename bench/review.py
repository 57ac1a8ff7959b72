"""Run `rutter review` over whole projects, as if each were one new change, and list what blocks.

With --schema, also validate each project's SARIF against that JSON Schema, which needs the `jsonschema` package.
"""

from __future__ import annotations

import argparse
import collections
import importlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from mcp_client import Json
from product import binary, product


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
        for result in (result for result in results if result["level"] == "error"):
            place = result["locations"][0]["physicalLocation"]
            file, region = place["artifactLocation"]["uri"], place["region"]
            print(f"  {result['ruleId']} {file}:{region['startLine']}  {region['snippet']['text']}")


if __name__ == "__main__":
    main()
