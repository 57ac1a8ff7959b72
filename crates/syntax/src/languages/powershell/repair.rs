//! PowerShell that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `$a ? 1 : 2`, `$a ??= 1`, `$a ?? 1` and `${a}?.b`
    (r#"[\w)\]'"] (\?) [^\n]*? (:)\s"#, &["+", "+"]),
    (r"\s(?:(\?\?)=|(\?\?)\s)", &[" ", "+ "]),
    (r"\$\{\w+(\}\?)[.\[]", &["_}"]),
    // A pipe that starts a line.
    (r"[^\s`](\s*\n\s*)\|\s", &[" "]),
    // `1GB`
    (r"\b\d+([KMGTP][Bb])\b", &["0"]),
    // Types: `[Outer+Inner]`, ``[List`1[int]]``, `[Func[[int], [int]]]` and `Parse[int](..)`.
    (r"\[[A-Za-z][\w.]*(\+)[A-Za-z][\w.+]*\]", &["."]),
    (r"\w(`\d)\[", &["_"]),
    (r"\w\[(?:[\w., ]*,)?\s*(\[)[A-Za-z][\w.]*(\])\s*[,\]]", &[" ", " "]),
    (r"(?:::|\.)\w+(\[[A-Za-z][\w.]*\])\(", &["_"]),
    (r"\b(?:break|continue) +([A-Za-z]\w*)\s*[;}\n]", &[" "]),
    // `enum Coin : byte` and `Cart() : base(1)`
    (r"\benum \w+\s*(:\s*\w+)", &[" "]),
    (r"\)\s*(:\s*base\([^\n{]*\))", &[" "]),
    // `$items.Where{ .. }`, which is read as the `ForEach` that the grammar knows.
    (r"[\w)\]](\.Where)\{", &[" | f "]),
    // `./tool.exe`
    (r"(?:^|[;{(|=])[ \t]*(\.\.?[/\\])\w", &["_"]),
];
