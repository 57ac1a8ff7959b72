"""Writes LICENSE-THIRD-PARTY: the licence texts of all that the binary holds, which every package carries.

Usage: python3 packaging/notices.py [--upstream] [TARGET]

Most grammar crates leave out their grammar's licence file, and with it the copyright line. `--upstream` fetches each
from GitHub, as a release must. It takes GITHUB_TOKEN from the environment.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import grammar_notices

TOP = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"(^|[.-])(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
NOT_SHIPPED = {"tests", "test", "examples", "benches", "contrib", "doc", "docs", "node_modules"}
SOURCE = {".rs", ".c", ".h", ".py", ".js", ".sh"}

Package = dict[str, Any]


def host() -> str:
    return subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()


def shipped(target: str) -> list[Package]:
    """The packages that the binary links, without those that only build or test it."""
    command = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]
    metadata = json.loads(subprocess.check_output(command, cwd=TOP))
    packages = {package["id"]: package for package in metadata["packages"]}
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    pending = [key for key, package in packages.items() if package["name"] == "rutter"]
    found = set()
    while pending:
        key = pending.pop()
        if key in found or any("proc-macro" in built["kind"] for built in packages[key]["targets"]):
            continue
        found.add(key)
        pending += [dep["pkg"] for dep in nodes[key]["deps"] if any(it["kind"] is None for it in dep["dep_kinds"])]
    return sorted((packages[key] for key in found), key=lambda package: (package["name"], package["version"]))


def licence_texts(package: Package) -> list[str]:
    """Also from its subfolders, where bundled C libraries and scripts keep theirs."""
    folder = Path(package["manifest_path"]).parent
    files = (path for path in sorted(folder.rglob("*")) if LICENCE_FILE.search(path.name) and path.is_file())
    kept = (it for it in files if it.suffix not in SOURCE and NOT_SHIPPED.isdisjoint(it.relative_to(folder).parts))
    return [path.read_text(encoding="utf-8", errors="replace").strip() for path in kept]


def standard_text(package: Package, others: list[Package]) -> str:
    """For a package that names its licence and publishes no text of it."""
    if package["license"] == "Unlicense":
        return "Released into the public domain under the Unlicense: https://unlicense.org"
    if package["license"].startswith("Apache-2.0") and "MIT" not in package["license"]:
        texts = (text for other in others for text in licence_texts(other))
        return next(text for text in texts if text.startswith("Apache License") and "[yyyy]" in text)
    if package["license"] == "ISC":
        texts = (text for other in others if other["license"] == "ISC" for text in licence_texts(other))
        grant = next(text[text.index("Permission to use") :] for text in texts if "Permission to use" in text)
        return f"ISC License\n\nCopyright (c) the authors of each package\n\n{grant}"
    if "MIT" not in package["license"].replace("/", " ").split():
        sys.exit(f"{package['name']} publishes no text of its licence, {package['license']}")
    terms = (TOP / "LICENSE").read_text(encoding="utf-8").partition("Permission is")
    return f"MIT License\n\nCopyright (c) the authors of each package\n\n{terms[1]}{terms[2]}".strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--upstream", action="store_true")
    parser.add_argument("target", nargs="?")
    arguments = parser.parse_args()
    rows, unattributed = [], []
    users: defaultdict[str, list[str]] = defaultdict(list)
    packages = shipped(arguments.target or host())
    for package in packages:
        texts = licence_texts(package)
        if package["source"]:
            origin = package["repository"] or ", ".join(package["authors"])
            notices = []
            if grammar_notices.is_grammar(package):
                upstream = grammar_notices.upstream(package)
                origin = origin if origin == upstream else f"{origin}, with the grammar of {upstream}"
                notices = grammar_notices.in_sources(package)
                if not texts and arguments.upstream:
                    texts = grammar_notices.fetch(upstream)
                if not texts:
                    unattributed.append(package["name"])
            texts = (texts or [standard_text(package, packages)]) + notices
            rows.append(f"{package['name']} {package['version']}: {package['license']} ({origin})")
        for text in dict.fromkeys(texts):
            users[text].append(package["name"])
    sections = [f"{'=' * 100}\nFrom {', '.join(names)}:\n\n{text}" for text, names in users.items()]
    heading = "Rutter holds the following software. The licence texts that each publishes follow the list."
    page = "\n\n".join([heading, "\n".join(rows), *sections])
    (TOP / "LICENSE-THIRD-PARTY").write_text(page + "\n", encoding="utf-8")
    print(f"{len(rows)} packages, {len(users)} distinct texts")
    if unattributed:
        which = ", ".join(unattributed) if arguments.upstream else "pass --upstream to fetch them"
        print(f"{len(unattributed)} grammars have a standard text in place of their own licence file: {which}")


if __name__ == "__main__":
    main()
