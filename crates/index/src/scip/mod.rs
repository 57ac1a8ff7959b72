//! Taking a compiler's word, from its SCIP index, for what references mean.

#![allow(clippy::disallowed_methods, reason = "the user names this file")]

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use percent_encoding::percent_decode_str;
use protobuf::Message;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Evidence, FileId, Outcome, RefId, Resolution};
use rutter_repo::{RepoPath, Root};
use scip::types::occurrence::Typed_range;
use scip::types::{Document, Occurrence, PositionEncoding, SymbolRole};

use crate::{IndexError, Result};

/// What an import did. The last three count references.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScipReport {
    pub files: usize,
    /// Files that have changed since the SCIP index was written, or that Rutter does not index.
    pub files_passed_over: usize,
    /// Rutter had the same target.
    pub confirmed: usize,
    /// Rutter had only candidates.
    pub settled: usize,
    /// Rutter had another meaning.
    pub corrected: usize,
}

pub(crate) struct ScipIndex {
    index: scip::types::Index,
    written: SystemTime,
}

/// A SCIP symbol. A local one means something only within its file.
type Symbol<'a> = (&'a str, Option<FileId>);

/// An occurrence of a symbol, placed as Rutter places references.
struct Token<'a> {
    symbol: Symbol<'a>,
    is_definition: bool,
    line: u32,
    column: usize,
    text: String,
}

impl ScipIndex {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let fail = |cause: &dyn ToString| IndexError::Scip { path: path.into(), cause: cause.to_string() };
        let written = fs::metadata(path).and_then(|about| about.modified()).map_err(|error| fail(&error))?;
        let bytes = fs::read(path).map_err(|error| fail(&error))?;
        match scip::types::Index::parse_from_bytes(&bytes) {
            Ok(index) if !index.documents.is_empty() => Ok(Self { index, written }),
            Ok(_) => Err(fail(&"it has no documents; run the indexer again")),
            Err(_) => Err(fail(&"it is in another format; give the index.scip that an indexer wrote")),
        }
    }

    pub(crate) fn lay_over(&self, view: &View, root: &Root) -> (View, ScipReport) {
        let folder = self.folder(root);
        let current = self.index.documents.iter().filter_map(|document| self.tokens(document, &folder, view, root));
        let files: FxHashMap<FileId, Vec<Token<'_>>> = current.collect();
        let occurrences = self.index.documents.iter().flat_map(|document| &document.occurrences);
        let meanings = Meanings {
            view,
            covered: files.keys().copied().collect(),
            defined: occurrences.filter(|it| is_definition(it)).map(|it| it.symbol.as_str()).collect(),
            definitions: definitions(view, &files),
        };
        let files_passed_over = self.index.documents.len() - files.len();
        let mut report = ScipReport { files: files.len(), files_passed_over, ..ScipReport::default() };
        let mut edit = view.edit();
        for (&file, tokens) in &files {
            edit.resolve(file, &meanings.resolution(file, tokens, &mut report));
        }
        (edit.finish(), report)
    }

    /// Where the indexer ran. One that ran on another machine is taken to have run in the root.
    fn folder(&self, root: &Root) -> RepoPath {
        let address = percent_decode_str(&self.index.metadata.project_root).decode_utf8_lossy();
        let folder = address.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" });
        folder.and_then(|folder| root.relative(folder).ok()).unwrap_or_default()
    }

    /// None unless the file is as the compiler saw it.
    fn tokens<'a>(
        &self,
        document: &'a Document,
        folder: &RepoPath,
        view: &View,
        root: &Root,
    ) -> Option<(FileId, Vec<Token<'a>>)> {
        let path = folder.join(&document.relative_path.replace('\\', "/")).ok()?;
        let file = view.file(path.as_str()).filter(|&file| view.kind(file).has_facts())?;
        let source = root.read(&path).ok()?;
        let is_unchanged = if document.text.is_empty() {
            SystemTime::UNIX_EPOCH + Duration::from_nanos(source.stamp.mtime.max(0) as u64) <= self.written
        } else {
            rutter_repo::decode(document.text.clone().into_bytes()).is_ok_and(|text| text == source.text)
        };
        let lines: Vec<&str> = source.text.lines().collect();
        let token = |occurrence: &'a Occurrence| {
            let [line, start, end] = range(occurrence)?.map(|number| number as usize);
            let text = lines.get(line)?;
            let [start, end] =
                [start, end].map(|at| byte_offset(text, at, document.position_encoding.enum_value_or_default()));
            Some(Token {
                symbol: (&occurrence.symbol, occurrence.symbol.starts_with("local ").then_some(file)),
                is_definition: is_definition(occurrence),
                line: line as u32 + 1,
                column: start,
                text: text.get(start..end)?.to_owned(),
            })
        };
        is_unchanged.then(|| (file, document.occurrences.iter().filter_map(token).collect()))
    }
}

fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

/// The line, start and end of an occurrence that lies on one line, as every name does.
fn range(occurrence: &Occurrence) -> Option<[i32; 3]> {
    match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(range)), _) => {
            Some([range.line, range.start_character, range.end_character])
        }
        (_, &[line, start, end]) => Some([line, start, end]),
        (_, &[line, start, end_line, end]) if line == end_line => Some([line, start, end]),
        _ => None,
    }
}

/// Indexers that do not say how they count are the older ones, for languages whose strings are UTF-16.
fn byte_offset(line: &str, position: usize, encoding: PositionEncoding) -> usize {
    let width = match encoding {
        PositionEncoding::UTF8CodeUnitOffsetFromLineStart => return position,
        PositionEncoding::UTF32CodeUnitOffsetFromLineStart => |_| 1,
        _ => char::len_utf16,
    };
    let starts = line.char_indices().scan(0, |units, (at, c)| Some((std::mem::replace(units, *units + width(c)), at)));
    starts.into_iter().find(|&(units, _)| units >= position).map_or(line.len(), |(_, at)| at)
}

fn definitions<'a>(view: &View, files: &FxHashMap<FileId, Vec<Token<'a>>>) -> FxHashMap<Symbol<'a>, Vec<DefRef>> {
    let mut definitions: FxHashMap<Symbol<'a>, Vec<DefRef>> = FxHashMap::default();
    for (&file, tokens) in files {
        let facts = view.facts(file);
        let mut by_place = FxHashMap::default();
        for def in facts.def_ids() {
            // Two of one name on one line cannot be told apart.
            let place = (facts.def(def).line, facts.str(facts.def(def).name));
            by_place.entry(place).and_modify(|only| *only = None).or_insert(Some(def));
        }
        for token in tokens.iter().filter(|token| token.is_definition) {
            if let Some(&Some(def)) = by_place.get(&(token.line, &token.text)) {
                definitions.entry(token.symbol).or_default().push(DefRef { file, def });
            }
        }
    }
    definitions
}

struct Meanings<'a> {
    view: &'a View,
    /// The files that are as the compiler saw them.
    covered: FxHashSet<FileId>,
    /// Every symbol that the SCIP index defines, in whatever file.
    defined: FxHashSet<&'a str>,
    definitions: FxHashMap<Symbol<'a>, Vec<DefRef>>,
}

impl Meanings<'_> {
    fn resolution(&self, file: FileId, tokens: &[Token<'_>], report: &mut ScipReport) -> Resolution {
        let facts = self.view.facts(file);
        let mut by_place: FxHashMap<_, Vec<Symbol<'_>>> = FxHashMap::default();
        for token in tokens.iter().filter(|token| !token.is_definition) {
            by_place.entry((token.line, token.column, token.text.as_str())).or_default().push(token.symbol);
        }
        let mut resolution = self.view.resolution(file);
        for ((index, reference), ours) in (0..).zip(facts.refs).zip(&mut resolution.outcomes) {
            let place = (reference.line, reference.column.into(), facts.str(reference.name));
            // Several symbols at one place are the members of a union, or both sides of a shorthand.
            let Some(&[symbol]) = by_place.get(&place).map(Vec::as_slice) else { continue };
            let Some(theirs) = self.outcome(symbol, Site { file, reference: RefId(index) }, ours) else { continue };
            *match (&*ours, &theirs) {
                (Outcome::Resolved(a, _), Outcome::Resolved(b, _)) if a == b => &mut report.confirmed,
                (Outcome::OneOf(_) | Outcome::Unknown, _) => &mut report.settled,
                _ => &mut report.corrected,
            } += 1;
            *ours = theirs;
        }
        resolution
    }

    /// None where the compiler adds nothing certain.
    fn outcome(&self, symbol: Symbol<'_>, site: Site, ours: &Outcome) -> Option<Outcome> {
        let believed = match ours {
            Outcome::Resolved(target, _) => vec![*target],
            _ => self.view.candidates(site),
        };
        if let Some(targets) = self.definitions.get(&symbol) {
            // Overloads can share a symbol. Rutter's own choice among them stands, and otherwise the one with a body.
            let rank = |target: &&DefRef| {
                (believed != [**target], self.view.def(**target).flags.contains(DefFlags::DECLARATION), **target)
            };
            return Some(Outcome::Resolved(*targets.iter().min_by_key(rank)?, Evidence::Compiler));
        }
        // The symbol could still be ours, in a part of the project that the indexer did not run on.
        let rules_out_ours = believed.iter().all(|target| self.covered.contains(&target.file));
        let is_foreign = symbol.1.is_none() && !self.defined.contains(symbol.0);
        (is_foreign && rules_out_ours && *ours != Outcome::External).then_some(Outcome::External)
    }
}

/// For an unchanged file that is resolved again: the compiler's edges stay, unless the resolver now proves otherwise.
pub(crate) fn keep_compiler_edges(resolution: &mut Resolution, before: &Resolution) {
    for (now, before) in resolution.outcomes.iter_mut().zip(&before.outcomes) {
        if let Outcome::Resolved(target, Evidence::Compiler) = before {
            match now {
                Outcome::Resolved(other, _) if other != target => {}
                Outcome::External => {}
                _ => *now = before.clone(),
            }
        }
    }
}
