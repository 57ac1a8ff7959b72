"""Writes LICENSE-THIRD-PARTY: the licence texts of all that the binary holds, which every package carries.

Usage: python3 packaging/notices.py [TARGET]
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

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
    if "MIT" not in package["license"].replace("/", " ").split():
        sys.exit(f"{package['name']} publishes no text of its licence, {package['license']}")
    terms = (TOP / "LICENSE").read_text(encoding="utf-8").partition("Permission is")
    return f"MIT License\n\nCopyright (c) the authors of each package\n\n{terms[1]}{terms[2]}".strip()


def main() -> None:
    rows = []
    users: defaultdict[str, list[str]] = defaultdict(list)
    packages = shipped(sys.argv[1] if len(sys.argv) > 1 else host())
    for package in packages:
        texts = licence_texts(package)
        if package["source"]:
            texts = texts or [standard_text(package, packages)]
            origin = package["repository"] or ", ".join(package["authors"])
            rows.append(f"{package['name']} {package['version']}: {package['license']} ({origin})")
        for text in dict.fromkeys(texts):
            users[text].append(package["name"])
    sections = [f"{'=' * 100}\nFrom {', '.join(names)}:\n\n{text}" for text, names in users.items()]
    heading = "Rutter holds the following software. The licence texts that each publishes follow the list."
    page = "\n\n".join([heading, "\n".join(rows), *sections])
    (TOP / "LICENSE-THIRD-PARTY").write_text(page + "\n", encoding="utf-8")
    print(f"{len(rows)} packages, {len(users)} distinct texts")


if __name__ == "__main__":
    main()
