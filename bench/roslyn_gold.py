#!/usr/bin/env python3
"""Make call gold for the C# files in a folder, with the Roslyn of an installed .NET SDK. It needs no NuGet package.

The files are compiled together, against .NET's own libraries and with no symbol defined for `#if`.
"""

from __future__ import annotations

import argparse
import gzip
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().with_name("roslyn") / "Gold.cs"
ROSLYN = ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll")


def last(dotnet_root: Path, pattern: str) -> Path:
    found = sorted(dotnet_root.glob(pattern))
    if not found:
        raise SystemExit(f"{dotnet_root} has no {pattern}: name the folder of a .NET SDK with --dotnet-root")
    return found[-1]


def gold(folder: Path, dotnet_root: Path) -> bytes:
    dotnet, compiler = last(dotnet_root, "dotnet"), last(dotnet_root, "sdk/*/Roslyn/bincore")
    libraries = sorted(last(dotnet_root, "packs/Microsoft.NETCore.App.Ref/*/ref/net*").glob("*.dll"))
    environment = {**os.environ, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    with tempfile.TemporaryDirectory(prefix="roslyn-gold-") as scratch:
        program = Path(scratch) / "Gold.dll"
        roslyn = [shutil.copy(compiler / name, scratch) for name in ROSLYN]
        shutil.copy(compiler / "csc.runtimeconfig.json", program.with_suffix(".runtimeconfig.json"))
        references = [f"-r:{path}" for path in (*libraries, *roslyn)]
        options = ["-nologo", "-noconfig", f"-out:{program}", *references]
        build: list[str | Path] = [dotnet, compiler / "csc.dll", *options, PROGRAM]
        subprocess.run(build, env=environment, check=True)
        run = [dotnet, program, folder, *libraries]
        return subprocess.run(run, env=environment, check=True, stdout=subprocess.PIPE).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path, help="such as gold/NAME.jsonl.gz")
    parser.add_argument("--dotnet-root", type=Path, default=os.environ.get("DOTNET_ROOT", "/usr/share/dotnet"))
    args = parser.parse_args()
    args.output.write_bytes(gzip.compress(gold(args.folder, args.dotnet_root), mtime=0))


if __name__ == "__main__":
    main()
