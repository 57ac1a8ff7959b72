//! The floor for indexing time: a bare parallel tree-sitter parse of the files that have such a grammar.
//!
//! `cargo run --release --example floor -- FOLDER`

use std::env;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;
use rutter_repo::{Entry, Patterns, RepoPath, Root, Walker};

fn main() -> Result<(), Box<dyn Error>> {
    rutter_syntax::use_mimalloc();
    rutter_grammars::register();
    let started = Instant::now();
    let root = Arc::new(Root::open(Path::new(&env::args_os().nth(1).unwrap_or_else(|| ".".into())))?);
    let files = Walker::new(root.clone(), Patterns::default()).walk(&RepoPath::root(), &()).files;
    let parse = |parser: &mut tree_sitter::Parser, file: &Entry| {
        let text = root.read(&file.path).ok()?.text;
        let language = rutter_syntax::detect(file.path.as_str(), &text).filter(|language| language.parses(&text))?;
        parser.set_language(&language.grammar()?).ok()?;
        parser.parse(&text, None).map(|_| text.len())
    };
    let sizes: Vec<usize> = files.iter().par_bridge().map_init(tree_sitter::Parser::new, parse).flatten().collect();
    let (mb, seconds) = (sizes.iter().sum::<usize>() as f64 / 1e6, started.elapsed().as_secs_f64());
    println!(r#"{{"files": {}, "mb": {mb:.1}, "wall_s": {seconds:.2}}}"#, sizes.len());
    Ok(())
}
