//! `view=history`: the commits that changed a symbol, some lines or a word, and what came with its first.

use rutter_analysis::trace::TraceView;
use rutter_graph::View;
use rutter_locate::{Places, Symbol, find_symbols};
use rutter_model::{DefId, DefRef, FileId};
use rutter_repo::{Edit, FileRegion, History, Lineage};
use rutter_search::{Area, Pattern, Syntax, translations};
use rutter_workspace::text::{Budget, Lines, Text, counted, joined, say, some};
use rutter_workspace::{Call, Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Args, Output, Subject};
use crate::code::history::{CommitRow, short_hash};

/// A commit of more files than this is an import or a sweep, and no guide to adding one more thing.
const MOST_TOUCHED: usize = 150;
/// Past this many files a word is too common to have one origin.
const MOST_HOLDERS: usize = 300;
const MOST_RANGES: usize = 6;

/// The commit that brought something in.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Origin {
    commit: CommitRow,
    places: Vec<Place>,
    /// How many of its files are not among the places.
    places_left_out: usize,
    /// Present if several roots answer: the first that has an origin.
    pub(super) root: Option<String>,
}

/// A file that a commit touched.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Place {
    /// Where it is now.
    file: String,
    /// The ranges in which the added lines now stand.
    lines: Vec<String>,
    effect: String,
}

enum Target {
    Lines { subject: Symbol, file: FileId, lines: Option<Lines> },
    Word { word: String, files: Vec<FileId> },
    Several(Vec<DefRef>),
}

pub(super) fn trace(call: &Call<'_>, view: &View, args: &Args) -> Result<Output> {
    let (history, goes_on) = (call.project().root().history()?, &|| !call.is_cancelled());
    let (symbol, lineage) = match target(call, view, &args.symbol)? {
        Target::Several(symbols) => return Ok(super::list_namesakes(call, view, args, &symbols)),
        Target::Lines { subject, file, lines } => {
            let text = call.text(view, file).ok_or_else(|| Error::failed(format!("{} has no text", subject.file)))?;
            let name = lines.and(Some(subject.name.as_str())).filter(|_| subject.kind != "lines");
            let sought = FileRegion { path: view.path(file), text: &text, lines: lines.map(|it| it.0..=it.1), name };
            let lineage = history.of_lines(&sought, goes_on);
            (subject, lineage)
        }
        Target::Word { word, files } => {
            let lineage =
                history.of_word(&word, &files.iter().map(|&file| view.path(file)).collect::<Vec<_>>(), goes_on);
            (Symbol { name: word.clone(), qualified_name: word, kind: "word", file: String::new(), line: 1 }, lineage)
        }
    };
    call.check_cancelled()?;
    let lineage = lineage?;
    let subject = Subject { symbol, summary: summary(&lineage) };

    let mut budget = call.budget();
    budget.spend(|text| subject.render(text));
    let first = lineage.edits.last().filter(|_| lineage.is_whole && call.is_first_page());
    let origin =
        first.map(|first| Origin::of(call, view, &history, first, &subject.symbol.name, budget.left() * 2 / 3));
    budget.spend(|text| origin.iter().for_each(|origin| origin.render(text, false)));
    let row = |index: usize| row(&lineage.edits[index]);
    let (commits, page) =
        call.page(&mut budget, lineage.edits.len(), args.limit.unwrap_or(10), row, |text, row, _| row.render(text));
    Ok(Output { view: TraceView::History, symbols: vec![subject], commits, origin, page, ..Output::default() })
}

fn target(call: &Call<'_>, view: &View, typed: &str) -> Result<Target> {
    let places = Places::in_query(call, view, typed)?;
    if let Some(problem) = places.problems.first().filter(|_| places.are_all()) {
        return Err(Error::failed(problem.clone()));
    }
    if let [place] = places.found[..]
        && (!place.is_point || view.facts(place.file).def_at_line(place.lines.0).is_none())
    {
        let (file, lines) = (place.file, Lines(place.lines.0, place.lines.1.min(view.info(place.file).lines)));
        let name = format!("{}:{lines}", view.path(file));
        let subject =
            Symbol { name: name.clone(), qualified_name: name, kind: "lines", file: String::new(), line: lines.0 };
        return Ok(Target::Lines { subject, file, lines: Some(lines) });
    }
    let mut symbols = match find_symbols(call, view, typed) {
        Ok(symbols) => symbols,
        Err(unknown) => return word(call, view, typed.trim())?.ok_or(unknown),
    };
    super::drop_translations(view, &mut symbols);
    let [symbol] = symbols[..] else { return Ok(Target::Several(symbols)) };
    let lines = (symbol.def != DefId::NONE).then(|| Lines::of(view.def(symbol)));
    Ok(Target::Lines { subject: Symbol::of(view, symbol), file: symbol.file, lines })
}

/// A setting, a flag or a key is often no definition, but only a word in strings.
fn word(call: &Call<'_>, view: &View, word: &str) -> Result<Option<Target>> {
    let Ok(mut pattern) = Pattern::new(word, Syntax::Word, false) else { return Ok(None) };
    let candidates = pattern.candidates(view).into_iter();
    let has_it = |&file: &FileId| call.text(view, file).is_some_and(|text| !pattern.matching_lines(&text).is_empty());
    let files: Vec<FileId> = candidates.filter(has_it).take(MOST_HOLDERS + 1).collect();
    if files.len() > MOST_HOLDERS {
        return Err(Error::failed(format!("{word:?} is in over {MOST_HOLDERS} files; name a symbol, or path:A-B")));
    }
    Ok((!files.is_empty()).then(|| Target::Word { word: word.into(), files }))
}

fn summary(lineage: &Lineage) -> String {
    let mut parts = vec![match lineage.edits.len() {
        0 if lineage.is_whole => return "not committed yet".into(),
        count => counted(count, "commit"),
    }];
    parts.extend(lineage.is_uncommitted.then(|| "changed since the last".into()));
    parts
        .extend((!lineage.is_whole).then(|| "older ones may exist, since this clone lacks part of the history".into()));
    parts.join("; ")
}

fn row(edit: &Edit) -> CommitRow {
    let counts = (edit.added + edit.removed > 0).then(|| counts(edit.added, edit.removed));
    let moved = edit.moved_from.as_ref().map(|path| format!("moved from {path}"));
    let effect = counts.into_iter().chain(moved).collect::<Vec<_>>().join(", ");
    CommitRow::new(&edit.commit, effect)
}

fn counts(added: u32, removed: u32) -> String {
    match (added, removed) {
        (_, 0) => format!("+{added}"),
        (0, _) => format!("-{removed}"),
        _ => format!("+{added} -{removed}"),
    }
}

impl Origin {
    fn of(call: &Call<'_>, view: &View, history: &History, first: &Edit, name: &str, tokens: usize) -> Self {
        let id = &first.commit.id;
        let paths = history.paths_changed(id).unwrap_or_default();
        let mut origin = Self { commit: row(first), places: Vec::new(), places_left_out: paths.len(), root: None };
        let mut files: Vec<(&str, Option<FileId>)> =
            paths.iter().map(|path| (&**path, present_file(view, path))).collect();
        let sets = translations(view, files.iter().filter_map(|&(_, file)| file));
        files.retain(|(_, file)| file.is_none_or(|file| sets.iter().all(|set| !set.folded.contains(&file))));
        files.sort_by_key(|&(path, file)| (file.is_none(), Area::of(path)));
        let (mut budget, mut pattern) = (Budget::new(tokens), Pattern::new(name, Syntax::Word, false).ok());
        budget.spend(|text| origin.render(text, false));
        for &(path, file) in files.iter().filter(|_| files.len() <= MOST_TOUCHED) {
            let now = file.and_then(|file| call.text(view, file));
            let Some(touched) = history.touched_place(id, path, now.as_deref()) else { continue };
            let translated = sets.iter().find(|set| Some(set.shown) == file).map_or(0, |set| set.folded.len());
            let effects = [
                Some(counts(touched.added, touched.removed)),
                touched.is_new_file.then(|| "new file".into()),
                file.is_none().then(|| "no longer there".into()),
                (translated > 0).then(|| format!("and in {}", counted(translated, "translation"))),
            ];
            let ranges = touched.lines.iter().filter(|_| !touched.is_new_file).map(|it| Lines(*it.start(), *it.end()));
            // Where those lines were rewritten, the name still shows the place.
            let named = pattern.as_mut().zip(now.as_ref()).filter(|_| touched.lines.is_empty() && !touched.is_new_file);
            let named = named.map(|(pattern, now)| pattern.matching_lines(now)).unwrap_or_default();
            let ranges = ranges.chain(named.into_iter().map(|line| Lines(line, line)));
            let place = Place {
                file: file.map_or(path, |file| view.path(file)).into(),
                lines: joined(ranges.collect(), 2).iter().map(Lines::to_string).collect(),
                effect: effects.into_iter().flatten().collect::<Vec<_>>().join(", "),
            };
            if !budget.try_spend(|text| place.render(text)) {
                break;
            }
            origin.places.push(place);
            origin.places_left_out -= 1 + translated;
        }
        origin
    }

    /// `is_listed` if the commit has a row above.
    pub(super) fn render(&self, text: &mut Text, is_listed: bool) {
        let hash = short_hash(self.commit.id());
        let commit = if is_listed { hash.into() } else { self.commit.to_string() };
        if self.places.is_empty() {
            return say!(text, "It came in with {commit}, which touched {}.", counted(self.places_left_out, "file"));
        }
        say!(text, "It came in with {commit}, which touched these, at today's lines:");
        self.places.iter().for_each(|place| place.render(text));
        if self.places_left_out > 0 {
            say!(text, " and {} more; code_changes base={hash}^! has all", self.places_left_out);
        }
    }
}

impl Place {
    fn render(&self, text: &mut Text) {
        let lines = some(&self.lines, MOST_RANGES).replace(", ", ",");
        say!(text, " {}{}{lines} ({})", self.file, if lines.is_empty() { "" } else { ":" }, self.effect);
    }
}

/// The file at `path` or, after a move, the one of that name that keeps most of its folders' names.
fn present_file(view: &View, path: &str) -> Option<FileId> {
    let by_name = || {
        let shared =
            |&file: &FileId| view.path(file).rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count();
        let namesakes = view.files_named(path.rsplit('/').next()?);
        let best = namesakes.iter().map(shared).max()?;
        let mut nearest = namesakes.iter().filter(|file| shared(file) == best);
        nearest.next().copied().filter(|_| nearest.next().is_none())
    };
    view.file(path).or_else(by_name)
}
