//! Runs the small projects in `cases/*.md`.
//!
//! A `##` heading starts a project, and each fenced block under it is a file, whose path follows the
//! language on the fence. A comment that ends a line says what that line must give:
//!
//! ```text
//! cart.total(tax(3))  # calls: shop/cart.py#Cart.total, tax | refs: cart
//! ```
//!
//! A target is its qualified name, after `path#` if it is in another file and before `@line` if that
//! name is defined twice there. `calls` and `possible` (unproven calls that have candidates, by
//! name) are checked on every line, so an unmarked line must have none. `refs`, `imports`,
//! `inherits`, `overrides`, `declares`, `defines` (kind and name), `external` (qualified paths, or `?` for
//! none) and `local` (by name) are checked where they are written,
//! and `-` is an empty list. A file must parse cleanly unless it has a `gap` marker.
//!
//! `CASES=text` runs only the projects whose file name or heading contains the text.

#![allow(clippy::disallowed_methods, reason = "tests read their own files")]

mod support;

use std::collections::{BTreeMap, BTreeSet};

use rutter_model::{DefRef, FileId, Outcome, RelationKind, Role};
use support::Files;

const CHECKED_EVERYWHERE: [&str; 3] = ["calls", "possible", "gap"];
const CHECKED_IF_MARKED: [&str; 8] =
    ["refs", "imports", "inherits", "overrides", "declares", "defines", "external", "local"];

/// For each file, line and marker, its items.
type Marks = BTreeMap<(FileId, u32, &'static str), BTreeSet<String>>;

pub(crate) struct Case {
    title: String,
    pub(crate) files: Vec<(String, String)>,
}

pub(crate) fn cases() -> Vec<Case> {
    crate::register_languages();
    let mut cases: Vec<Case> = Vec::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(heading) = line.strip_prefix("## ") {
                cases.push(Case {
                    title: format!("{}: {heading}", path.file_name().unwrap().display()),
                    files: Vec::new(),
                });
            } else if let Some(fence) = line.strip_prefix("```") {
                let (_, name) = fence.split_once(' ').unwrap_or_else(|| panic!("{path:?}: `{line}` names no file"));
                let source = lines.by_ref().take_while(|line| *line != "```").flat_map(|line| [line, "\n"]).collect();
                cases.last_mut().unwrap().files.push((name.to_owned(), source));
            }
        }
    }
    cases.retain(|case| case.title.contains(&std::env::var("CASES").unwrap_or_default()));
    assert!(!cases.is_empty());
    cases
}

fn written(case: &Case) -> Marks {
    let mut marks = Marks::new();
    for (file, (_, source)) in case.files.iter().enumerate() {
        for (line, text) in (1..).zip(source.lines()) {
            for marker in CHECKED_EVERYWHERE.into_iter().chain(CHECKED_IF_MARKED) {
                let Some((_, rest)) = text.rsplit_once(&format!(" {marker}: ")) else { continue };
                let items = rest.split(" | ").next().unwrap().trim_end_matches("*/").split(", ").map(str::trim);
                marks.insert(
                    (FileId(file as u32), line, marker),
                    items.filter(|item| *item != "-").map(str::to_owned).collect(),
                );
            }
        }
    }
    marks
}

fn describe(files: &Files, from: FileId, target: DefRef) -> String {
    let (path, facts) = files.get(target.file);
    let Some(def) = target.def.get() else { return path.to_owned() };
    let name = facts.qualified_name(def);
    let is_repeated = facts.def_ids().any(|other| other != def && facts.qualified_name(other) == name);
    let line = if is_repeated { format!("@{}", facts.def(def).line) } else { String::new() };
    if target.file == from { format!("{name}{line}") } else { format!("{path}#{name}{line}") }
}

fn found(files: &Files) -> Marks {
    let mut marks = Marks::new();
    let mut mark = |file, line, marker, item| _ = marks.entry((file, line, marker)).or_default().insert(item);
    let is_defined = |name| {
        files.ids().map(|id| files.get(id).1).any(|facts| facts.defs().iter().any(|def| facts.str(def.name) == name))
    };
    for file in files.ids() {
        let (facts, resolution) = (files.get(file).1, rutter_resolve::resolve(files, file));
        for gap in facts.gaps() {
            mark(file, gap.start_line, "gap", gap.kind().as_str().to_owned());
        }
        for id in facts.def_ids() {
            mark(
                file,
                facts.def(id).line,
                "defines",
                format!("{} {}", facts.def(id).kind().as_str(), facts.qualified_name(id)),
            );
        }
        for (reference, outcome) in facts.refs().iter().zip(&resolution.outcomes) {
            let name = facts.str(reference.name);
            match (reference.role(), outcome) {
                (Role::Call, Outcome::Resolved(to, _)) => {
                    mark(file, reference.line, "calls", describe(files, file, *to))
                }
                (Role::Import, Outcome::Resolved(to, _)) => {
                    mark(file, reference.line, "imports", describe(files, file, *to))
                }
                (_, Outcome::Resolved(to, _)) => mark(file, reference.line, "refs", describe(files, file, *to)),
                (_, Outcome::External(path)) => {
                    let path = path.get().map_or("?", |path| resolution.path(path));
                    mark(file, reference.line, "external", path.to_owned())
                }
                (_, Outcome::Local) => mark(file, reference.line, "local", name.to_owned()),
                (Role::Call, Outcome::OneOf(_)) => mark(file, reference.line, "possible", name.to_owned()),
                (Role::Call, Outcome::Unknown) if is_defined(name) => {
                    mark(file, reference.line, "possible", name.to_owned())
                }
                _ => {}
            }
        }
        for relation in &resolution.relations {
            let marker = match relation.kind {
                RelationKind::Inherits | RelationKind::Implements => "inherits",
                kind => kind.as_str(),
            };
            let DefRef { file, def } = relation.from;
            mark(file, files.get(file).1.def(def).line, marker, describe(files, file, relation.to));
        }
    }
    marks
}

fn faults(case: &Case, expected: &Marks, files: &Files) -> Vec<String> {
    let (actual, nothing) = (found(files), BTreeSet::new());
    let checked = expected.keys().chain(actual.keys().filter(|key| CHECKED_EVERYWHERE.contains(&key.2)));
    let fault = |key @ &(file, line, marker): &(FileId, u32, &'static str)| {
        let (want, got) = (expected.get(key).unwrap_or(&nothing), actual.get(key).unwrap_or(&nothing));
        let (path, source) = &case.files[file.index()];
        let text = source.lines().nth(line as usize - 1).unwrap_or_default().trim();
        (want != got)
            .then(|| format!("{}\n  {path}:{line}: {text}\n  {marker}: expected {want:?}, found {got:?}", case.title))
    };
    checked.collect::<BTreeSet<_>>().into_iter().filter_map(fault).collect()
}

#[test]
fn every_case_gives_what_its_markers_say() {
    let faults: Vec<String> =
        cases().iter().flat_map(|case| faults(case, &written(case), &Files::new(case.files.clone()))).collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn line_ends_and_a_missing_final_newline_change_nothing() {
    for case in cases() {
        let saved = case.files.iter().map(|(path, text)| (path.clone(), text.trim_end().replace('\n', "\r\n")));
        assert!(found(&Files::new(saved)) == found(&Files::new(case.files.clone())), "{}", case.title);
    }
}

#[test]
fn the_detailed_mode_resolves_as_the_stored_one_does() {
    let mut faults = Vec::new();
    for case in cases() {
        let modes = [Files::new(case.files.clone()), Files::detailed(&case.files)];
        for file in modes[0].ids() {
            let [stored, detailed] = modes.each_ref().map(|files| files.edges(&rutter_resolve::resolve(files, file)));
            if stored != detailed {
                let (path, facts) = modes[0].get(file);
                let first = stored.iter().zip(&detailed).enumerate().find(|(_, (one, other))| one != other);
                let line = first.and_then(|(at, _)| facts.refs().get(at)).map_or(0, |reference| reference.line);
                faults.push(format!("{}\n  {path}:{line}: {:?}", case.title, first.map(|(_, both)| both)));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

/// Deletes each line of each case in turn. Nothing may panic on the half-written result, and any
/// other file whose edges change must have been told to resolve again.
#[test]
fn an_edit_reaches_every_file_that_it_affects() {
    for case in cases() {
        let before = Files::new(case.files.clone());
        let resolver = rutter_resolve::Resolver::new(&before);
        let resolved: Vec<_> = before.ids().map(|file| resolver.resolve(file)).collect();
        for (edited, (path, source)) in before.ids().zip(&case.files) {
            for skipped in 0..source.lines().count() {
                let kept = source.lines().enumerate().filter(|(line, _)| *line != skipped);
                let after = before.with(edited, &kept.flat_map(|(_, line)| [line, "\n"]).collect::<String>());
                let mut changed = rutter_resolve::changed(path, Some(before.get(edited).1), Some(after.get(edited).1));
                let asked = before.ids().zip(&resolved).filter(|it| it.1.lookups.iter().any(|it| changed.contains(it)));
                let relay = |(file, _)| rutter_resolve::relayed(before.get(file).0, before.get(file).1);
                changed.extend(asked.filter_map(relay).collect::<Vec<_>>());
                for (file, old) in before.ids().zip(&resolved) {
                    let new = rutter_resolve::resolve(&after, file);
                    if file != edited && !old.lookups.iter().any(|lookup| changed.contains(lookup)) {
                        let context =
                            format!("{}: {} without line {} of {path}", case.title, before.get(file).0, skipped + 1);
                        assert_eq!(before.edges(old), after.edges(&new), "{context}");
                    }
                }
            }
        }
    }
}
