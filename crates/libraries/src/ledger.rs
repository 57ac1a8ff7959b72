//! What was looked at outside the project's own files, and how it was then. The index stores it, and compares it
//! before each call, so that an install or an upgrade is seen at once.
//!
//! Each entry is `family kind state path`, and ends in a zero byte.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use rutter_model::LanguageId;
use rutter_repo::{RepoPath, Root, Stamp};
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::IntoBytes;

/// The state of what may change again unseen. Nothing is ever found in it.
pub(crate) const UNSETTLED: u64 = 0;
const PRESENT: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// Whether there is anything at a path.
    Presence,
    /// Any change to a file, or to the names in a folder.
    Stamp,
    /// Which names in a folder of the project's may be those of environments.
    Environments,
    /// An environment variable, whose name stands in the place of the path.
    Variable,
    /// Whether the package caches may be read.
    Permission,
}

const KINDS: [Kind; 5] = [Kind::Presence, Kind::Stamp, Kind::Environments, Kind::Variable, Kind::Permission];

#[derive(Clone)]
pub(crate) struct Probe {
    pub(crate) kind: Kind,
    /// From the root, or absolute.
    pub(crate) path: String,
    pub(crate) state: u64,
}

pub(crate) fn environments(root: &Root, folder: &str) -> Vec<String> {
    let names = RepoPath::new(folder).map(|folder| root.list(&folder)).unwrap_or_default().into_iter();
    let mut names: Vec<String> =
        names.filter(|(name, is_folder)| *is_folder && name.contains("env")).map(|it| it.0).collect();
    names.sort();
    names
}

pub(crate) fn state(root: &Root, reads_caches: bool, kind: Kind, path: &str) -> u64 {
    let stamp = || Stamp::of_path(&root.path().join(Path::new(path)));
    let digest = |bytes: &[u8]| xxh3_64(bytes).max(UNSETTLED + 1);
    match kind {
        Kind::Presence => PRESENT + u64::from(stamp().is_none()),
        Kind::Stamp => match stamp() {
            Some(stamp) if !stamp.is_settled(SystemTime::now()) => UNSETTLED,
            stamp => digest(stamp.unwrap_or_default().as_bytes()),
        },
        Kind::Environments => digest(environments(root, path).join("/").as_bytes()),
        Kind::Variable => digest(std::env::var_os(path).unwrap_or_default().as_encoded_bytes()),
        Kind::Permission => 1 + u64::from(reads_caches),
    }
}

fn entries(ledger: &[u8]) -> impl Iterator<Item = (LanguageId, Kind, u64, &str)> {
    str::from_utf8(ledger).unwrap_or_default().split_terminator('\0').filter_map(|entry| {
        let mut fields = entry.splitn(4, ' ');
        let (family, kind) = (LanguageId::of(fields.next()?), *KINDS.get(fields.next()?.parse::<usize>().ok()?)?);
        Some((family, kind, u64::from_str_radix(fields.next()?, 16).ok()?, fields.next()?))
    })
}

/// False if nothing was installed, and no package cache was passed over, when `ledger` was written.
pub fn has_signs(ledger: &[u8]) -> bool {
    entries(ledger).any(|(_, kind, state, _)| match kind {
        Kind::Stamp | Kind::Permission => true,
        Kind::Presence => state == PRESENT,
        Kind::Environments | Kind::Variable => false,
    })
}

/// The families of languages whose libraries may not be as they were when `ledger` was written.
pub fn outdated_families(ledger: &[u8], root: &Root, reads_caches: bool) -> Vec<LanguageId> {
    let mut families = Vec::new();
    for (family, kind, then, path) in entries(ledger) {
        if !families.contains(&family) && (then == UNSETTLED || then != state(root, reads_caches, kind, path)) {
            families.push(family);
        }
    }
    families
}

pub(crate) fn write(
    earlier: &[u8],
    renewed: &[LanguageId],
    probes: impl Iterator<Item = (LanguageId, Probe)>,
) -> Vec<u8> {
    let kept = entries(earlier).filter(|(family, ..)| !renewed.contains(family));
    let kept = kept.map(|(family, kind, state, path)| (family, Probe { kind, path: path.into(), state }));
    let mut states = BTreeMap::new();
    for (family, Probe { kind, path, state }) in kept.chain(probes) {
        // Some edges rest on the one state, and some on the other.
        let known = states.entry((family.as_str(), kind, path)).or_insert(state);
        *known = if *known == state { state } else { UNSETTLED };
    }
    let lines =
        states.iter().map(|((family, kind, path), state)| format!("{family} {} {state:x} {path}\0", *kind as u8));
    lines.collect::<String>().into()
}
