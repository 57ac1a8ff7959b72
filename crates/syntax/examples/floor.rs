//! The floor for indexing time: a bare parallel tree-sitter parse of a folder's Python, JavaScript and C.
//!
//! `cargo run --release --example floor -- FOLDER`

#![allow(clippy::disallowed_methods, reason = "it measures plain reads")]

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs, io};

use rayon::prelude::*;

fn grammar(path: &Path) -> Option<tree_sitter::Language> {
    match path.extension()?.to_str()? {
        "py" => Some(tree_sitter_python::LANGUAGE.into()),
        "js" => Some(tree_sitter_javascript::LANGUAGE.into()),
        "c" | "h" => Some(tree_sitter_c::LANGUAGE.into()),
        _ => None,
    }
}

fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            gather(&entry.path(), files)?;
        } else if grammar(&entry.path()).is_some() && !entry.path().to_string_lossy().ends_with(".min.js") {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    rutter_syntax::use_mimalloc();
    let (started, mut files) = (Instant::now(), Vec::new());
    gather(Path::new(&env::args_os().nth(1).unwrap_or_else(|| ".".into())), &mut files)?;
    let parse = |parser: &mut tree_sitter::Parser, path: &PathBuf| {
        let text = fs::read(path).ok()?;
        parser.set_language(&grammar(path)?).ok()?;
        parser.parse(&text, None).map(|_| text.len())
    };
    let bytes: usize = files.par_iter().map_init(tree_sitter::Parser::new, parse).flatten().sum();
    println!("{} files, {:.1} MB, {:.2} s", files.len(), bytes as f64 / 1e6, started.elapsed().as_secs_f64());
    Ok(())
}
