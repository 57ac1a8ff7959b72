//! Prints what is read of each file whose path is a line of the input, for `bench/languages.py`.

#![allow(clippy::disallowed_methods, reason = "it reads the files that it is given")]

use std::io::{self, BufRead, Write};

fn main() -> io::Result<()> {
    rutter_grammars::register();
    let mut out = io::BufWriter::new(io::stdout().lock());
    for path in io::stdin().lock().lines() {
        let path = path?;
        let bytes = std::fs::read(&path)?;
        let text = String::from_utf8_lossy(&bytes);
        let Some(language) = rutter_syntax::detect(&path, &text) else { continue };
        let buf = rutter_syntax::extract(language, &text);
        let facts = buf.facts();
        writeln!(out, "file\t{path}\t{}\t{}", language.name, facts.gaps.len())?;
        for def in facts.defs {
            writeln!(out, "def\t{path}\t{}", facts.str(def.name))?;
        }
    }
    out.flush()
}
