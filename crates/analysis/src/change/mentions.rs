//! The templates, strings and settings that name a symbol which is gone or has changed.

use std::sync::{Mutex, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{FileKind, View};
use rutter_model::{DefFlags, DefRef, FileId, Kind, migration_name};

use super::gone::fate;
use super::judge::{Judge, MOST_BY_NAME, unlisted};
use super::{Certainty, ChangeKind, Flagged, SymbolChange};
use crate::{Accounts, Meaning, MentionKind, is_test};

/// Where one symbol's name says something. A common word says nothing in most files, and those are not parsed.
#[derive(Default)]
struct Search {
    /// `module.name` or `Owner.name`, as a patch or a setting writes it.
    qualified: String,
    /// No other symbol has the name, and it is no plain word.
    is_telling: bool,
    /// The files that use the symbol's own.
    near: FxHashSet<FileId>,
    /// Only a member can be used in a template with no import.
    is_member: bool,
}

/// Gives the text that a view knows a file by.
pub(super) type Texts<'a> = &'a (dyn Fn(&View, FileId) -> Option<String> + Sync);

/// What the files that were read for one search turned out to be.
#[derive(Default)]
struct Seen {
    qualifying: FxHashSet<FileId>,
    templates: FxHashSet<FileId>,
}

impl Search {
    /// Whether a file's text is worth parsing.
    fn admits(&self, view: &View, file: FileId, text: &str, seen: &Mutex<Seen>) -> bool {
        let is_qualifying = !self.qualified.is_empty() && text.contains(&self.qualified);
        let is_template = text.trim_start().starts_with(['<', '{']) && !text.starts_with("<?php")
            || view.kind(file) != FileKind::Source && text.contains("{{");
        let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.qualifying.extend(is_qualifying.then_some(file));
        seen.templates.extend(is_template.then_some(file));
        self.is_telling || is_qualifying || self.near.contains(&file) || self.is_member && is_template
    }

    /// What to call a mention, if it counts.
    fn noun(&self, kind: MentionKind, file: FileId, seen: &Seen) -> Option<&'static str> {
        let is_near = self.near.contains(&file);
        let (counts, noun) = match kind {
            MentionKind::Template => (self.is_telling || self.is_member, "template"),
            MentionKind::OtherLanguage if seen.templates.contains(&file) => {
                (self.is_telling || self.is_member, "template")
            }
            MentionKind::Argument => (self.is_telling && self.is_member && is_near, "key"),
            MentionKind::Unparsed | MentionKind::Code | MentionKind::Directive => (self.is_telling || is_near, "text"),
            MentionKind::String | MentionKind::Setting => {
                (self.is_telling || seen.qualifying.contains(&file) || is_near && self.is_member, kind.as_str())
            }
            _ => (kind < MentionKind::Sentence && self.is_telling, "text"),
        };
        counts.then_some(noun)
    }
}

impl Judge<'_, '_> {
    pub(super) fn mentions(&mut self, changes: &[SymbolChange], texts: Texts<'_>) {
        let (before, search, seen) = (self.before, RwLock::new(Search::default()), Mutex::new(Seen::default()));
        let read = |file| {
            let text = (before.kind(file) != FileKind::Skipped).then(|| texts(before, file))??;
            let is_admitted = search.read().unwrap_or_else(PoisonError::into_inner).admits(before, file, &text, &seen);
            is_admitted.then_some(text)
        };
        let (accounts, mut near) = (Accounts::new(before, &read), FxHashMap::default());
        for (cause, change) in changes.iter().enumerate() {
            let Some(old) = change.old.filter(|&old| self.may_be_mentioned(old)) else { continue };
            let Some((reason, mut wanted)) = self.search_for(change, old) else { continue };
            if matches!(change.kind, ChangeKind::Removed | ChangeKind::Renamed) {
                let users = || before.references_into(old.file).into_iter().map(|(site, _)| site.file).collect();
                wanted.near.clone_from(near.entry(old.file).or_insert_with(users));
            }
            *search.write().unwrap_or_else(PoisonError::into_inner) = wanted;
            let occurrences = accounts.occurrences(old);
            let seen = std::mem::take(&mut *seen.lock().unwrap_or_else(PoisonError::into_inner));
            let search = search.read().unwrap_or_else(PoisonError::into_inner);
            // A migration speaks of things as they were.
            let counted =
                occurrences.iter().filter(|it| migration_name(before.path(it.file)).is_none()).filter_map(|it| {
                    let Meaning::Mention(kind) = it.meaning else { return None };
                    Some((it.file, it.line, search.noun(kind, it.file, &seen)?))
                });
            let counted: Vec<_> = counted.collect();
            let places = counted.chunk_by(|a, b| a.0 == b.0).flat_map(|same_file| self.lines_kept(same_file, texts));
            let places: Vec<_> = places.collect();
            let (symbol, others) = (before.facts(old.file).qualified_name(old.def), unlisted(places.len()));
            self.cause = Some(cause);
            for (file, line, noun) in places.into_iter().take(MOST_BY_NAME) {
                let reason = format!("{reason}, if this {noun} means it{others}");
                let flagged = Flagged::on_line(self.after, file, line, Certainty::ToCheck, symbol.clone(), reason);
                self.add(Flagged { is_by_name: true, ..flagged });
            }
        }
    }

    /// Where some lines of one file of the view before now stand, as far as the change has left them alone.
    fn lines_kept<T: Copy>(&self, lines: &[(FileId, u32, T)], texts: Texts<'_>) -> Vec<(FileId, u32, T)> {
        let old = lines[0].0;
        if self.comparison.is_text_kept(old) {
            return lines.to_vec();
        }
        let Some(&Some(new)) = self.comparison.new_file.get(&old) else { return Vec::new() };
        let (was, is) = (texts(self.before, old).unwrap_or_default(), texts(self.after, new).unwrap_or_default());
        let were: Vec<&str> = was.lines().map(str::trim).collect();
        let wanted: FxHashMap<&str, T> =
            lines.iter().filter_map(|&(_, line, tag)| Some((*were.get(line as usize - 1)?, tag))).collect();
        (1..).zip(is.lines()).filter_map(|(line, text)| Some((new, line, *wanted.get(text.trim())?))).collect()
    }

    /// A key or a route is named in ways that its framework reads.
    fn may_be_mentioned(&self, old: DefRef) -> bool {
        let def = self.before.def(old);
        self.before.kind(old.file) == FileKind::Source
            && !matches!(def.kind(), Kind::Key | Kind::Route | Kind::Constructor)
            && !def.flags.intersects(DefFlags::LOCAL | DefFlags::DECLARATION | DefFlags::OVERRIDE)
            && !is_test(self.before, old)
    }

    fn search_for(&self, change: &SymbolChange, old: DefRef) -> Option<(String, Search)> {
        let (name, owner) = (self.before.name(old), self.before.facts(old.file).owner_name(old.def));
        let is_member = !owner.is_empty();
        let Some(reason) = fate(self.after, change) else {
            let new = change.new.filter(|_| change.kind == ChangeKind::Signature && is_member)?;
            self.delta(old, new).differences.first()?;
            return Some(("has a new signature".into(), Search { is_member, ..Search::default() }));
        };
        if is_member && self.is_inherited(old) {
            return None;
        }
        let stem = self.before.path(old.file).rsplit('/').next()?.split('.').next()?;
        let qualified = format!("{}.{name}", if is_member { owner } else { stem });
        let namesakes = self.after.definitions(name);
        if change.kind == ChangeKind::Moved {
            // The module may now import it.
            let file = self.after.file(self.before.path(old.file));
            let is_kept =
                file.is_some_and(|it| !self.after.facts(it).bindings_of(rutter_model::Name::new(name)).is_empty());
            return (!is_kept).then(|| (reason, Search { qualified, ..Search::default() }));
        }
        if namesakes.iter().any(|it| it.file == old.file && self.after.facts(it.file).owner_name(it.def) == owner) {
            return None;
        }
        let is_compound = name.trim_matches('_').chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        let is_alone = namesakes.iter().all(|it| self.after.kind(it.file) != FileKind::Source);
        Some((reason, Search { qualified, is_telling: is_compound && is_alone, is_member, ..Search::default() }))
    }
}
