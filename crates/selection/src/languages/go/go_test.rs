//! `go test`, which takes packages and a pattern of names.

use crate::paths::folder_of;
use crate::runner::{Batch, Runner, Target, Words, any_of, words};

/// With more, a package is run whole.
const MOST_NAMES: usize = 40;

pub(super) static RUNNER: Runner = Runner {
    name: "go test",
    folder: |project, file| Some(project.nearest(file, &["go.mod"]).unwrap_or_default()),
    commands,
};

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    if batch.targets.is_empty() {
        return vec![words("go test ./...", [])];
    }
    let view = batch.project.view;
    let mut targets: Vec<&Target<'_>> = batch.targets.iter().collect();
    targets.sort_by_key(|target| folder_of(target.path));
    let mut commands: Vec<(Words, Words)> = Vec::new();
    for same in targets.chunk_by(|a, b| folder_of(a.path) == folder_of(b.path)) {
        let names: Vec<&str> = same.iter().flat_map(|it| it.functions(view)).map(|test| view.name(test)).collect();
        let mut tags: Vec<String> = same.iter().flat_map(|it| build_tags(&batch.project.text(it.file))).collect();
        tags.sort_unstable();
        tags.dedup();
        let tags = (!tags.is_empty()).then(|| ["-tags".to_owned(), tags.join(",")]);
        let run = (names.len() <= MOST_NAMES).then(|| ["-run".to_owned(), format!("^{}$", any_of(names))]);
        let options: Words = tags.into_iter().chain(run).flatten().collect();
        let package = format!("./{}", folder_of(same[0].path)).trim_end_matches('/').to_owned();
        match commands.iter_mut().find(|(known, _)| *known == options) {
            Some((_, packages)) => packages.push(package),
            None => commands.push((options, vec![package])),
        }
    }
    commands.into_iter().map(|(options, packages)| words("go test", options.into_iter().chain(packages))).collect()
}

/// The project's own tags that a file needs. Without them its tests are passed over in silence.
fn build_tags(text: &str) -> Vec<String> {
    const BUILT_IN: &str = "linux darwin windows freebsd netbsd openbsd plan9 solaris aix android ios js wasip1 unix \
        amd64 arm arm64 386 wasm riscv64 ppc64 ppc64le s390x cgo gc gccgo race ignore";
    let header = text.lines().take_while(|line| !line.starts_with("package "));
    let words = header.filter_map(|line| line.strip_prefix("//go:build ")).flat_map(|it| it.split([' ', '(', ')']));
    let is_own = |word: &&str| {
        !word.is_empty()
            && word.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !BUILT_IN.split_whitespace().any(|known| known == *word)
    };
    words.filter(is_own).map(str::to_owned).collect()
}
