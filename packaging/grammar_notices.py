"""Whose work a grammar crate holds. The crate is often a wrapper by someone else, and its label is only their word."""

import base64
import json
import os
import re
import sys
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

# Their manifests name a repository that is not theirs.
MISNAMED = {
    "tree-sitter-slint": "https://github.com/slint-ui/tree-sitter-slint",
    "tree-sitter-wesl": "https://github.com/wgsl-tooling-wg/tree-sitter-wesl",
}
COPYLEFT = re.compile(r"GPL|MPL|EPL|EUPL|CDDL|CECILL|OSL|CC-BY-SA")
COMMENT = re.compile(r"/\*.*?\*/|(?:^//[^\n]*\n)+", re.DOTALL | re.MULTILINE)


def is_grammar(package: dict[str, Any]) -> bool:
    return re.search(r"^arborium-|^ts-parser-|tree-sitter-(?!language$)", package["name"]) is not None


def upstream(package: dict[str, Any]) -> str:
    """The repository of the grammar itself. Arborium gives it only in each crate's README."""
    if not package["name"].startswith("arborium-"):
        return MISNAMED.get(package["name"], str(package["repository"]))
    readme = Path(package["manifest_path"]).with_name("README.md").read_text(encoding="utf-8")
    row = re.search(r"\*\*Repository\*\* \|.*\((https://[^)]+)\)", readme)
    if row is None:
        sys.exit(f"the README of {package['name']} names no upstream repository; see where it is now given")
    return row[1]


def in_sources(package: dict[str, Any]) -> list[str]:
    """The comments in its hand-written C that claim a copyright."""
    paths = sorted(Path(package["manifest_path"]).parent.rglob("*.[ch]"))
    sources = (path.read_text(encoding="utf-8", errors="replace") for path in paths if path.name != "parser.c")
    return [comment.strip() for source in sources for comment in COMMENT.findall(source) if "Copyright" in comment]


def fetch(repository: str) -> list[str]:
    """Its licence file as it is today, or nothing if GitHub has none. A copyleft licence ends the run."""
    name = re.match(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?$", repository)
    if name is None:
        return []
    api = os.environ.get("GITHUB_API_URL", "https://api.github.com")
    request = urllib.request.Request(f"{api}/repos/{name[1]}/license")
    if token := os.environ.get("GITHUB_TOKEN"):
        request.add_header("Authorization", f"Bearer {token}")
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            answer = json.load(response)
    except OSError as error:
        if isinstance(error, urllib.error.HTTPError) and error.code == 404:
            return []
        sys.exit(f"cannot fetch the licence of {repository}: {error}; check the network and GITHUB_TOKEN")
    licence = answer["license"]["spdx_id"]
    if COPYLEFT.search(licence):
        sys.exit(f"{repository} is under {licence}, whatever its crate says; replace or remove that grammar")
    return [base64.b64decode(answer["content"]).decode(errors="replace").strip()]
