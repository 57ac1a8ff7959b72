//! Sound inputs to start from. Where another crate's tests have many, they are read from there.

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The texts of the files in a folder of the repository, in the order of their names.
pub(crate) fn texts_in(folder: &str) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub(crate) fn lines(text: &str) -> Vec<Vec<u8>> {
    text.lines().map(Into::into).collect()
}

/// Several files as one text, each under a line `== path`.
pub(crate) fn files(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.strip_prefix("== ").unwrap_or(text).split("\n== ").filter_map(|file| file.split_once('\n'))
}
