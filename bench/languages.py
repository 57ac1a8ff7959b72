"""How much of real code parses cleanly, and how many of Universal Ctags' functions and types are found.

    cargo build --workspace --example outline
    python3 bench/languages.py [LANGUAGE or CORPUS]...

It needs Pygments and Universal Ctags 6.2. The code is that of corpora.toml. A tag counts as found if its file has a
definition of that name, in any case and without its qualifier. The last column leaves out the misses that are Ctags'
own mistakes, as `is_mistake` tells them.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import corpora
from pygments.lexers import get_lexer_by_name

# Each language's parser in Ctags, and that parser's words for a function or a type.
PARSERS = {
    "bash": ("Sh", "function"),
    "c": ("C", "enum function struct typedef union"),
    "clojure": ("Clojure", "function macro"),
    "cpp": ("C++", "class enum function struct typedef union"),
    "csharp": ("C#", "class enum interface method struct typedef"),
    "cuda": ("CUDA", "enum function struct typedef union"),
    "elixir": ("Elixir", "callback delegate function guard macro module protocol record type"),
    "erlang": ("Erlang", "function record type"),
    "fortran": ("Fortran", "entry function method program subroutine type"),
    "gdscript": ("GDScript", "class enum method"),
    "go": ("Go", "func interface methodSpec struct talias type"),
    "haskell": ("Haskell", "constructor function type"),
    "java": ("Java", "annotation class enum interface method"),
    "javascript": ("JavaScript", "class function generator getter method setter"),
    "julia": ("Julia", "function macro struct type"),
    "kotlin": ("Kotlin", "class interface method object typealias"),
    "lua": ("Lua", "function"),
    "objc": ("ObjectiveC", "class enum function implementation interface method protocol struct typedef"),
    "ocaml": ("OCaml", "class function method type"),
    "perl": ("Perl", "subroutine"),
    "php": ("PHP", "class function interface trait"),
    "powershell": ("PowerShell", "class enum filter function"),
    "python": ("Python", "class function member"),
    "r": ("R", "function"),
    "ruby": ("Ruby", "class method module singletonMethod"),
    "rust": ("Rust", "enum function interface method struct typedef"),
    "tsx": ("TypeScript", "alias class enum function generator interface method"),
    "typescript": ("TypeScript", "alias class enum function generator interface method"),
}

# Code in which Ctags sees a definition, and the language has none.
IMPORT = r"\b(?:import|export)\s[\w\s,]*\{[^{}]*\}"
NO_DEFINITIONS = {
    # A line with no keyword that declares. Ctags takes the variables of loops and lambdas for methods.
    "kotlin": r"(?m)^(?!.*\b(?:fun|class|interface|object|typealias)\b).+",
    # A category, which adds to a class, and a protocol that is only announced.
    "objc": r"@(?:interface|implementation) \w+ ?\(|@protocol [\w, ]+;",
    # Keywords that Ctags does not know, and a constraint on a module's type.
    "ocaml": r"\bnonrec\b|\b(?:let|and)[+*]|\b(?:with|and) type \w+",
    # `import { type A }`
    "tsx": IMPORT,
    "typescript": IMPORT,
}

# Pygments' tokens that name nothing.
NO_NAME = re.compile(r"Token\.(Comment(?!\.Preproc)|Literal\.String(?!\.Symbol)|Keyword(?!\.Type))")

# A file, and a name in it.
Name = tuple[str, str]


@dataclass
class Reading:
    """What Rutter made of a corpus's files in one language."""

    # For each file, the lines at which its gaps start.
    gaps: dict[str, list[int]]
    names: set[Name]


def plain(name: str) -> str:
    """`initWith:and:` is `initwith`, `Shop::Cart.total` and `Cart["total"]` are `total`, and `Box{T}` is `box`."""
    words = re.findall(r"(?:^|::|[.\[])[`\"'~]*(\w[\w?!'-]*)", re.sub(r"\{.*\}", "", name))
    return (words[-1].rstrip("'") if words else name.strip("`() ")).lower()


def run(command: list[str], paths: list[str]) -> list[str]:
    done = subprocess.run(command, input="\n".join(paths), capture_output=True, text=True, errors="replace", check=True)
    return [line for line in done.stdout.split("\n") if line]


def read(outline: str, language: str, folder: Path) -> Reading:
    paths = sorted(str(path) for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    rows = defaultdict(list)
    for line in run([outline, language], paths):
        kind, _, rest = line.partition("\t")
        rows[kind].append(rest.split("\t"))
    gaps: dict[str, list[int]] = {path: [] for (path,) in rows["file"]}
    for path, line in rows["gap"]:
        gaps[path].append(int(line))
    return Reading(gaps, {(path, plain(name)) for path, name, *_ in rows["def"]})


def tags(ctags: str, language: str, paths: list[str]) -> dict[Name, int]:
    """Ctags' functions and types, each with its line."""
    if language not in PARSERS:
        return {}
    parser, kinds = PARSERS[language]
    options = [f"--language-force={parser}", "--output-format=json", "--extras=-{anonymous}", "--fields=+n"]
    rows = map(json.loads, run([ctags, *options, "--sort=no", "-f", "-", "-L", "-"], paths))
    return {(row["path"], plain(row["name"])): row["line"] for row in rows if row.get("kind") in kinds.split()}


@lru_cache(maxsize=1)
def code_lines(language: str, path: str) -> list[str]:
    """A file's lines without their comments, strings and keywords, by a lexer that owes nothing to Rutter or Ctags."""
    text = Path(path).read_text(errors="replace")
    tokens = get_lexer_by_name(language).get_tokens_unprocessed(text)
    code = "".join(blanked(piece) if NO_NAME.match(str(kind)) else piece for _, kind, piece in tokens)
    if pattern := NO_DEFINITIONS.get(language):
        for found in re.finditer(pattern, text):
            code = code[: found.start()] + blanked(found[0]) + code[found.end() :]
    return code.lower().split("\n")


def blanked(text: str) -> str:
    return re.sub(r".", " ", text)


def is_mistake(language: str, path: str, line: int, name: str) -> bool:
    """Whether the tag's name is nowhere in the code of its line: a keyword, made up, or in a comment or string."""
    code = "".join(code_lines(language, path)[line - 1 : line])
    return not name or not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code)


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part * 1000 // whole / 10}%)" if whole else "-"


def show(places: list[tuple[str, int, str]], most: int) -> None:
    """Prints an even sample of them, each with its line of source."""
    for path, line, what in places[:: max(1, len(places) // most)][:most] if most else []:
        lines = Path(path).read_text(errors="replace").split("\n")
        print(f"    {Path(path).name}:{line}: {what}: {lines[line - 1].strip()[:120]}")


def measure(corpus: corpora.Corpus, arguments: argparse.Namespace) -> None:
    ours = read(arguments.outline, corpus.language, corpora.folder(corpus.name))
    theirs = tags(arguments.ctags, corpus.language, list(ours.gaps))
    broken = [(path, lines[0], "gap") for path, lines in ours.gaps.items() if lines]
    missed = [(path, line, name) for (path, name), line in theirs.items() if (path, name) not in ours.names]
    found = len(theirs) - len(missed)
    missed = [tag for tag in missed if not is_mistake(corpus.language, *tag)]
    clean = share(len(ours.gaps) - len(broken), len(ours.gaps))
    shares = [clean, share(found, len(theirs)), share(found, found + len(missed))]
    print("|", " | ".join([corpus.language, corpus.name, corpus.sample, *shares]), "|", flush=True)
    show(broken, arguments.gaps)
    show(missed, arguments.missed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", metavar="NAME", help="a language or a corpus; all of them by default")
    parser.add_argument("--sample", choices=corpora.SAMPLES, help="only the corpora of this kind")
    parser.add_argument("--outline", default="target/debug/examples/outline", help="the built `outline` example")
    parser.add_argument("--ctags", default="ctags", help="Universal Ctags, 6.2 or later")
    parser.add_argument("--gaps", type=int, default=0, metavar="N", help="show N of the files that have a gap")
    parser.add_argument("--missed", type=int, default=0, metavar="N", help="show N of the tags that were not found")
    arguments = parser.parse_args()
    chosen = [
        corpus
        for corpus in corpora.load_manifest(corpora.DEFAULT_MANIFEST).values()
        if corpus.sample and arguments.sample in (None, corpus.sample)
        if not arguments.only or {corpus.language, corpus.name} & set(arguments.only)
    ]
    if not chosen:
        parser.error("no corpus has that language or name; `corpora.py --list` shows them")
    print("| Language | Corpus | Sample | Clean files | Ctags' names found | Without its mistakes |")
    print("|---" * 6 + "|")
    for corpus in sorted(chosen, key=lambda corpus: corpus.language):
        try:
            measure(corpus, arguments)
        except corpora.FetchError as error:
            raise SystemExit(f"{corpus.name}: {error}") from error


if __name__ == "__main__":
    main()
