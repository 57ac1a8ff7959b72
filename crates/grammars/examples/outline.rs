//! Prints what is read of each file whose path is a line of the input, for `bench/languages.py`.
//! Given the name of a language, it passes over the files of any other.

#![allow(clippy::disallowed_methods, reason = "it reads the files that it is given")]

use std::io::{self, BufRead, Write};

fn main() -> io::Result<()> {
    rutter_grammars::register();
    let only = std::env::args().nth(1);
    let is_wanted = |language: &&rutter_syntax::Language| only.as_ref().is_none_or(|name| name == language.name);
    let mut out = io::BufWriter::new(io::stdout().lock());
    for path in io::stdin().lock().lines() {
        let path = path?;
        let bytes = std::fs::read(&path)?;
        let text = String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
        let Some(language) = rutter_syntax::detect(&path, &text).filter(is_wanted) else { continue };
        let buf = rutter_syntax::extract(language, &text);
        let facts = buf.facts();
        writeln!(out, "file\t{path}")?;
        for gap in facts.gaps() {
            writeln!(out, "gap\t{path}\t{}", gap.start_line)?;
        }
        for def in facts.defs() {
            writeln!(out, "def\t{path}\t{}", facts.str(def.name))?;
        }
    }
    out.flush()
}
