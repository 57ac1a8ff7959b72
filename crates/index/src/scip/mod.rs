//! Taking a compiler's word, from its SCIP index, for what references mean.

#![allow(clippy::disallowed_methods, reason = "the user names this file")]

mod trust;

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use protobuf::Message;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Evidence, FileId, Outcome, PathId, RefId, Resolution};
use rutter_repo::{RepoPath, Root};
use scip::types::occurrence::Typed_range;
use scip::types::{Document, Occurrence, PositionEncoding, SymbolRole};

use self::trust::Age;
use crate::{IndexError, Result};

/// What an import did. The last four count references.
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
    /// The compiler says otherwise than Rutter, but may be speaking of older code.
    pub left: usize,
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
        let (mut files, mut own) = (FxHashMap::default(), Vec::new());
        for document in &self.index.documents {
            let path = folder.join(&document.relative_path.replace('\\', "/")).ok();
            let file = path.as_ref().and_then(|path| view.file(path.as_str())).filter(|&it| view.kind(it).has_facts());
            let (age, tokens) = path.and_then(|path| self.tokens(document, &path, file, root)).unzip();
            files.extend(file.zip(tokens));
            own.push((file, age.unwrap_or(Age::Changed)));
        }
        let ages = trust::spread(view, &self.index.documents, &own);
        let ages: FxHashMap<FileId, Age> = own.iter().zip(ages).filter_map(|(own, age)| Some((own.0?, age))).collect();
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
            edit.resolve(file, &meanings.resolution(file, tokens, ages[&file], &mut report));
        }
        (edit.finish(), report)
    }

    /// Where the indexer ran. One that ran on another machine is taken to have run in the root.
    fn folder(&self, root: &Root) -> RepoPath {
        let folder = rutter_repo::path_of_uri(&self.index.metadata.project_root);
        folder.and_then(|folder| root.relative(folder.to_str()?).ok()).unwrap_or_default()
    }

    /// None if the file has changed since the compiler saw it.
    fn tokens<'a>(
        &self,
        document: &'a Document,
        path: &RepoPath,
        file: Option<FileId>,
        root: &Root,
    ) -> Option<(Age, Vec<Token<'a>>)> {
        let source = root.read(path).ok()?;
        let lines: Vec<&str> = source.text.lines().collect();
        let token = |occurrence: &'a Occurrence| {
            let [line, start, end] = range(occurrence)?.map(|number| number as usize);
            let text = lines.get(line)?;
            let [start, end] =
                [start, end].map(|at| byte_offset(text, at, document.position_encoding.enum_value_or_default()));
            Some(Token {
                symbol: (&occurrence.symbol, file.filter(|_| is_local(&occurrence.symbol))),
                is_definition: is_definition(occurrence),
                line: line as u32 + 1,
                column: start,
                text: text.get(start..end)?.to_owned(),
            })
        };
        let tokens: Vec<Token<'a>> = document.occurrences.iter().filter_map(token).collect();
        if !document.text.is_empty() {
            let is_same = rutter_repo::decode(document.text.clone().into_bytes()).is_ok_and(|text| text == source.text);
            return is_same.then_some((Age::Current, tokens));
        }
        let is_older = SystemTime::UNIX_EPOCH + Duration::from_nanos(source.stamp.mtime.max(0) as u64) <= self.written;
        let is_in_place = |token: &Token<'_>| token.is_whole_in(lines[token.line as usize - 1]);
        (is_older && tokens.iter().all(is_in_place)).then_some((Age::Unproven, tokens))
    }
}

impl Token<'_> {
    /// Whether it neither starts nor ends inside a word, as it soon would if the text had moved.
    fn is_whole_in(&self, line: &str) -> bool {
        let is_inside =
            |at| line[..at].ends_with(char::is_alphanumeric) && line[at..].starts_with(char::is_alphanumeric);
        !is_inside(self.column) && !is_inside(self.column + self.text.len())
    }
}

fn is_local(symbol: &str) -> bool {
    symbol.starts_with("local ")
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
    fn resolution(&self, file: FileId, tokens: &[Token<'_>], age: Age, report: &mut ScipReport) -> Resolution {
        let facts = self.view.facts(file);
        let mut by_place: FxHashMap<_, Vec<Symbol<'_>>> = FxHashMap::default();
        for token in tokens.iter().filter(|token| !token.is_definition) {
            by_place.entry((token.line, token.column, token.text.as_str())).or_default().push(token.symbol);
        }
        let mut resolution = self.view.resolution(file);
        let mut differences = Vec::new();
        for ((index, reference), ours) in (0..).zip(facts.refs()).zip(&mut resolution.outcomes) {
            let name = facts.str(reference.name);
            // Several symbols at one place are the members of a union, or both sides of a shorthand.
            let Some(&[symbol]) = by_place.get(&(reference.line, reference.column as usize, name)).map(Vec::as_slice)
            else {
                continue;
            };
            let Some(theirs) = self.outcome(symbol, Site { file, reference: RefId(index) }, ours) else { continue };
            let target = if let Outcome::Resolved(target, _) = theirs { Some(target) } else { None };
            if matches!(*ours, Outcome::Resolved(own, _) if Some(own) == target) {
                (*ours, report.confirmed) = (theirs, report.confirmed + 1);
            } else {
                let is_named = symbol.0.contains(name) || target.is_some_and(|target| self.view.name(target) == name);
                let is_candidate = match &*ours {
                    Outcome::OneOf(few) => target.is_some_and(|target| few.contains(&target)),
                    other => *other == Outcome::Unknown,
                };
                differences.push((ours, theirs, is_named && is_candidate));
            }
        }
        // Without proof that it is current, the compiler may only choose among Rutter's candidates. Where it
        // leads to another file than Rutter has proven, it is not taken at its word for this file at all.
        let contradicts = differences.iter().any(|(ours, theirs, _)| match (&**ours, theirs) {
            (Outcome::Resolved(own, _), Outcome::Resolved(other, _)) => own.file != other.file,
            _ => false,
        });
        for (ours, theirs, only_chooses) in differences {
            if age == Age::Current || age == Age::Unproven && only_chooses && !contradicts {
                let was_open = matches!(ours, Outcome::OneOf(_) | Outcome::Unknown);
                *if was_open { &mut report.settled } else { &mut report.corrected } += 1;
                *ours = theirs;
            } else {
                report.left += 1;
            }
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
        let is_outside = matches!(ours, Outcome::External(_) | Outcome::Local);
        (is_foreign && rules_out_ours && !is_outside).then_some(Outcome::External(PathId::NONE))
    }
}
