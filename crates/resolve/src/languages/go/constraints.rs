//! Build constraints, which tell apart the files that define one name for different platforms or tags.

use std::iter::Peekable;

use crate::engine::Engine;
use crate::paths;
use crate::ty::File;

const UNIX: &[&str] =
    &["aix", "android", "darwin", "dragonfly", "freebsd", "illumos", "ios", "linux", "netbsd", "openbsd", "solaris"];
const OTHER_SYSTEMS: &[&str] = &["js", "plan9", "wasip1", "windows", "zos"];
const ARCHITECTURES: &[&str] = &[
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64", "ppc64le", "riscv64",
    "s390x", "wasm",
];
/// Beyond these a constraint is taken to hold.
const MAX_FREE_TAGS: usize = 6;
const MAX_TOKENS: usize = 200;

/// Whether some build has both files.
pub(super) fn build_together<'a>(engine: &mut Engine<'a>, a: File<'a>, b: File<'a>) -> bool {
    let mut tokens = Vec::new();
    for file in [a, b] {
        for constraint in engine.settings(file, "<build>").chain(name_tags(file.path())) {
            tokens.extend(["("].into_iter().chain(split(constraint)).chain([")", "&"]));
        }
    }
    tokens.pop();
    tokens.is_empty() || tokens.len() > MAX_TOKENS || is_satisfiable(&tokens)
}

fn is_system(tag: &str) -> bool {
    UNIX.contains(&tag) || OTHER_SYSTEMS.contains(&tag)
}

/// `linux` and `arm` for `poll_linux_arm_test.go`.
fn name_tags(path: &str) -> impl Iterator<Item = &str> {
    let stem = paths::file_name(paths::without_extension(path)).trim_end_matches("_test");
    let mut parts = stem.split_once('_').map_or("", |(_, rest)| rest).rsplit('_').peekable();
    let architecture = parts.next_if(|part| ARCHITECTURES.contains(part));
    architecture.into_iter().chain(parts.next().filter(|part| is_system(part)))
}

/// Tags and operators, with `&&` and `||` as one character.
fn split(constraint: &str) -> Vec<&str> {
    let pieces = constraint.split_inclusive(['(', ')', '!', '&', '|']).flat_map(|piece| {
        let tag = piece.trim_end_matches(['(', ')', '!', '&', '|']);
        [tag.trim(), &piece[tag.len()..]]
    });
    let mut tokens: Vec<&str> = pieces.filter(|token| !token.is_empty()).collect();
    tokens.dedup_by(|a, b| a == b && matches!(*a, "&" | "|"));
    tokens
}

fn is_satisfiable(tokens: &[&str]) -> bool {
    let is_platform = |tag: &str| is_system(tag) || ARCHITECTURES.contains(&tag) || tag == "unix";
    let mut free: Vec<&str> = tokens.to_vec();
    free.retain(|token| token.starts_with(char::is_alphanumeric) && !is_platform(token));
    free.sort_unstable();
    free.dedup();
    let architectures = || ARCHITECTURES.iter().filter(|tag| tokens.contains(tag)).chain(&[""]);
    let builds = |system: &str, architecture: &str, chosen: u32| {
        let holds = |tag: &str| match (tag, system) {
            ("unix", _) => UNIX.contains(&system),
            ("linux", "android") | ("darwin", "ios") | ("solaris", "illumos") => true,
            _ => tag == system || tag == architecture || free.binary_search(&tag).is_ok_and(|at| chosen >> at & 1 == 1),
        };
        any_of(&mut tokens.iter().copied().peekable(), &holds)
    };
    let mut platforms =
        UNIX.iter().chain(OTHER_SYSTEMS).flat_map(|system| architectures().map(move |arch| (system, arch)));
    free.len() > MAX_FREE_TAGS
        || platforms.any(|(system, arch)| (0..1 << free.len()).any(|chosen| builds(system, arch, chosen)))
}

fn any_of<'s>(tokens: &mut Peekable<impl Iterator<Item = &'s str>>, holds: &impl Fn(&str) -> bool) -> bool {
    let (mut any, mut all) = (false, operand(tokens, holds));
    while let Some(operator) = tokens.next_if(|token| matches!(*token, "&" | "|")) {
        let next = operand(tokens, holds);
        (any, all) = if operator == "&" { (any, all && next) } else { (any || all, next) };
    }
    any || all
}

fn operand<'s>(tokens: &mut Peekable<impl Iterator<Item = &'s str>>, holds: &impl Fn(&str) -> bool) -> bool {
    match tokens.next() {
        Some("!") => !operand(tokens, holds),
        Some("(") => {
            let inner = any_of(tokens, holds);
            tokens.next();
            inner
        }
        tag => tag.is_none_or(holds),
    }
}
