//! Which few symbols an answer to a question should show.

use rutter_graph::{FileKind, View};
use rutter_model::{Def, DefFlags, DefId, DefRef, FileId};

use crate::{Area, Mention, Question, Ranking, Reason};

/// How many namesakes are shown in full.
const MOST_NAMESAKES: usize = 3;
/// A matching function of more lines than this is shown in part.
pub const LONGEST_WHOLE: u32 = 250;
/// What the source of a question's matches may come to whatever the budget, since the next is seldom the answer.
const MATCH_BYTES: f32 = 5000.0;
/// A match is worth its chance times this many bytes.
const BYTES_FOR_CERTAINTY: f32 = 55_000.0;
const SURE: f32 = 0.4;
const MOST_SUSPECTS: usize = 5;
const MOST_FILES_SHOWN: usize = 4;
/// A file is a good match if it scores this share of the best one.
const CLOSE_ENOUGH: f32 = 0.72;

/// The heart of an answer.
#[derive(Default)]
pub struct Selection {
    /// What to show, the most important first.
    pub picks: Vec<Pick>,
    /// What else has one of the names asked for.
    pub namesakes: Vec<DefRef>,
    /// The files that the answer is about, best first.
    pub files: Vec<FileId>,
    /// Whether the best match stands well above the others.
    pub is_sure: bool,
}

#[derive(Clone, Copy)]
pub struct Pick {
    /// With no definition, the file itself.
    pub symbol: DefRef,
    /// Whether the question names it, and does not only describe it.
    pub is_named: bool,
    /// Whether it fits the question's words best.
    pub is_best: bool,
}

impl Selection {
    /// What the question names comes first, then, unless it is nothing but names, what best fits its words.
    pub fn new(view: &View, question: &Question, ranking: &Ranking, max_files: usize) -> Self {
        let mut selection = Self::default();
        if !question.is_names_only {
            selection.files = ranking.files.iter().take(max_files).map(|ranked| ranked.file).collect();
        }
        // A report names much that is not at fault.
        if question.is_report() {
            selection.add_suspects(view, ranking);
            return selection;
        }
        for mention in &question.mentions {
            selection.add_named(view, question, mention, ranking, max_files);
        }
        if !question.is_names_only {
            selection.add_matches(view, ranking);
        }
        selection
    }

    fn add_named(&mut self, view: &View, question: &Question, mention: &Mention, ranking: &Ranking, max_files: usize) {
        let mut targets = mention.targets.clone();
        let is_alone = question.is_names_only && question.mentions.len() == 1;
        if !question.is_names_only {
            // The words say which namesake is meant.
            targets.sort_by(|&a, &b| ranking.score(b).total_cmp(&ranking.score(a)));
        }
        let Some(&first) = targets.first() else { return };
        if mention.is_plain
            && !question.is_names_only
            && !self.files.iter().take(MOST_FILES_SHOWN).any(|&file| file == first.file)
        {
            return;
        }
        let standing = |symbol: DefRef| {
            let def = symbol.def.get().map(|_| view.def(symbol));
            (
                Area::of_file(view.info(symbol.file)),
                def.map(|def| (def.kind().is_data(), def.flags.intersects(DefFlags::LOCAL | DefFlags::TEST))),
            )
        };
        for (index, symbol) in targets.into_iter().enumerate() {
            let fits_as_well = !question.is_names_only && ranking.score(symbol) > 0.9 * ranking.score(first);
            let is_peer = standing(symbol) <= standing(first) && standing(symbol).0 != Area::Translation;
            let is_rival = index == 0 || is_peer && (is_alone || fits_as_well);
            if index < MOST_NAMESAKES && is_rival && self.admit(symbol.file, max_files) {
                self.pick(Pick { symbol, is_named: true, is_best: false });
            } else if question.is_names_only {
                self.namesakes.push(symbol);
            }
        }
    }

    /// Makes room among the files, if need be at the cost of the last one that nothing is shown from.
    fn admit(&mut self, file: FileId, max_files: usize) -> bool {
        if !self.files.contains(&file) {
            if self.files.len() >= max_files {
                let Some(spare) = self
                    .files
                    .iter()
                    .rposition(|&known| self.picks.iter().all(|pick| pick.symbol.file != known))
                    .filter(|&spare| spare > 0)
                else {
                    return false;
                };
                self.files.remove(spare);
            }
            self.files.push(file);
        }
        true
    }

    /// The best match, and each other whose chance of being the answer is worth its bytes.
    fn add_matches(&mut self, view: &View, ranking: &Ranking) {
        let mut matches = likely_matches(view, ranking, &self.files);
        let Some(best) = matches.iter().copied().max_by(|a, b| a.fit.total_cmp(&b.fit)) else { return };
        self.is_sure = best.chance >= SURE;
        let mut spent: f32 =
            self.picks.iter().map(|pick| bytes_to_show(pick.symbol.def.get().map(|_| view.def(pick.symbol)))).sum();
        matches.retain(|it| it.symbol != best.symbol && it.worth() * BYTES_FOR_CERTAINTY > 1.0);
        matches.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
        for Match { symbol, bytes, .. } in [best].into_iter().chain(matches) {
            let is_best = symbol == best.symbol;
            let is_redundant = self.picks.iter().any(|pick| makes_redundant(view, pick.symbol, symbol));
            if !is_redundant && (is_best || spent + bytes <= MATCH_BYTES) {
                self.pick(Pick { symbol, is_named: false, is_best });
                spent += bytes;
            }
        }
    }

    fn add_suspects(&mut self, view: &View, ranking: &Ranking) {
        let likely = match ranking.first {
            Some(first) => suspects_of_output(ranking, first),
            None => suspects_of_prose(view, ranking, &self.files),
        };
        for symbol in likely {
            let is_around = |pick: &Pick| {
                symbol.file == pick.symbol.file
                    && view.facts(symbol.file).def_chain(pick.symbol.def).any(|def| def == symbol.def)
            };
            let is_new = !self.picks.iter().any(|pick| makes_redundant(view, pick.symbol, symbol) || is_around(pick));
            if is_new && self.picks.len() < MOST_SUSPECTS {
                self.pick(Pick { symbol, is_named: false, is_best: self.picks.is_empty() });
            }
        }
    }

    fn pick(&mut self, pick: Pick) {
        if self.picks.iter().all(|known| known.symbol != pick.symbol) {
            self.picks.push(pick);
        }
    }
}

/// A tool's output has no words to choose by. After `first` come its messages with their users, then the next frames.
fn suspects_of_output(ranking: &Ranking, first: DefRef) -> Vec<DefRef> {
    const MOST_FRAMES: usize = 2;
    let with = |is_wanted: &dyn Fn(Reason) -> bool| -> Vec<DefRef> {
        ranking.all_clues().iter().filter(|clue| is_wanted(clue.reason)).map(|clue| clue.symbol).collect()
    };
    let messages = with(&|reason| reason == Reason::HasMessage);
    let users = with(&|reason| matches!(reason, Reason::Uses(value) if messages.contains(&value)));
    let frames = with(&|reason| reason == Reason::InTrace).into_iter().filter(|symbol| symbol.def != DefId::NONE);
    [first].into_iter().chain(messages).chain(users).chain(frames.take(MOST_FRAMES)).collect()
}

/// The best in the best file, what is linked to, the matches with a fair chance, then the surest steps along the graph.
fn suspects_of_prose(view: &View, ranking: &Ranking, files: &[FileId]) -> Vec<DefRef> {
    const MOST_LINKED: usize = 2;
    const LEAST_CHANCE: f32 = 0.02;
    const SURE_STEP: f32 = 0.1;
    let mut matches = likely_matches(view, ranking, files);
    matches.sort_by(|a, b| b.fit.total_cmp(&a.fit));
    let clues = || ranking.all_clues().iter();
    let linked = || clues().filter(|clue| clue.reason == Reason::Linked).map(|clue| clue.symbol).take(MOST_LINKED);
    let best = linked().chain(matches.iter().map(|it| it.symbol)).find(|symbol| files.first() == Some(&symbol.file));
    let likely = matches.iter().filter(|it| it.chance >= LEAST_CHANCE).map(|it| it.symbol);
    let steps = clues().filter(|clue| !clue.reason.is_direct() && clue.weight >= SURE_STEP).map(|clue| clue.symbol);
    best.into_iter().chain(linked()).chain(likely).chain(steps.filter(|&symbol| is_function(view, symbol))).collect()
}

#[derive(Clone, Copy)]
struct Match {
    symbol: DefRef,
    /// How well its words fit, whatever its size.
    fit: f32,
    /// Of being the answer. Those of all matches add up to 1.
    chance: f32,
    bytes: f32,
}

impl Match {
    /// Each further piece of code costs the reader something, however short it is.
    fn worth(&self) -> f32 {
        self.chance / (self.bytes + 100.0)
    }
}

/// The matches in the best few of `files`. The exponents were fitted to the functions that real commits changed.
fn likely_matches(view: &View, ranking: &Ranking, files: &[FileId]) -> Vec<Match> {
    const MOST_FILES: usize = 8;
    const FILE_FIT: i32 = 7;
    /// Even a file far behind has a chance that is worth a few short lines.
    const LONG_SHOT: f32 = 0.02;
    const OWN_FIT: f32 = 6.3;
    /// BM25 weighs a long function down, but more that can be asked about happens in it.
    const SIZE: f32 = 1.25;
    /// In code, a type, a value or a passage is less often the answer than a function that fits as well.
    const NO_FUNCTION: f32 = 0.05;
    const NO_CODE: f32 = 0.5;
    /// How far the matches of one file share its chance, and do not each have it.
    const SHARING: f32 = 0.5;
    let ranked = || ranking.files.iter().filter(|ranked| files.contains(&ranked.file)).take(MOST_FILES);
    let top = ranked().next().map_or(1.0, |best| best.score);
    let mut matches: Vec<Match> = Vec::new();
    for ranked in ranked().filter(|ranked| ranked.score > 0.0) {
        let own = ranked.matches(true);
        let facts = view.facts(ranked.file);
        let own: Vec<_> = own.into_iter().map(|(id, score)| (id, id.get().map(|id| facts.def(id)), score)).collect();
        let is_function = |def: Option<Def>| def.is_some_and(|def| def.kind().is_executable());
        let otherwise = if own.iter().any(|&(_, def, _)| is_function(def)) { NO_FUNCTION } else { NO_CODE };
        let first = matches.len();
        for (id, def, score) in own {
            let (symbol, bytes) = (DefRef { file: ranked.file, def: id }, bytes_to_show(def));
            let fit = (OWN_FIT * score / ranked.score).exp() * if is_function(def) { 1.0 } else { otherwise };
            matches.push(Match { symbol, fit, chance: fit * bytes.powf(SIZE), bytes });
        }
        let in_file: f32 = matches[first..].iter().map(|it| it.chance).sum();
        let file_fit = (ranked.score / top).powi(FILE_FIT) + LONG_SHOT * ranked.score / top;
        for found in &mut matches[first..] {
            found.fit *= file_fit;
            found.chance *= file_fit / in_file.powf(SHARING);
        }
    }
    let all: f32 = matches.iter().map(|it| it.chance).sum();
    matches.iter_mut().for_each(|it| it.chance /= all);
    matches
}

fn is_function(view: &View, symbol: DefRef) -> bool {
    symbol.def != DefId::NONE && view.def(symbol).kind().is_executable()
}

/// Whether `other` is `shown` itself, its prototype, or a part of that function.
fn makes_redundant(view: &View, shown: DefRef, other: DefRef) -> bool {
    let is_prototype = other.def != DefId::NONE && view.def(other).flags.contains(DefFlags::DECLARATION);
    let is_inside = || {
        let (outer, inner) = (view.def(shown), view.def(other));
        outer.start <= inner.start
            && inner.end <= outer.end
            && outer.end_line.saturating_sub(outer.start_line) < LONGEST_WHOLE
    };
    // A passage of a file says little beside whole functions of it.
    let is_loose_text = other.def == DefId::NONE && shown.file == other.file;
    shown == other
        || is_loose_text
        || is_prototype && view.name(shown) == view.name(other)
        || shown.file == other.file && other.def != DefId::NONE && is_function(view, shown) && is_inside()
}

/// About what an answer spends on a symbol. Of anything but a function it gives no more than a passage or an outline.
fn bytes_to_show(def: Option<Def>) -> f32 {
    const HEADING: f32 = 70.0;
    const LINE_NUMBER: f32 = 5.0;
    const PASSAGE: f32 = 1000.0;
    let Some(def) = def else { return HEADING + PASSAGE };
    let lines = def.end_line.saturating_sub(def.start_line).saturating_add(1);
    let whole = def.end.saturating_sub(def.start) as f32 + LINE_NUMBER * lines as f32;
    HEADING + if def.kind().is_executable() && lines <= LONGEST_WHOLE { whole } else { whole.min(PASSAGE) }
}

/// The folders over which the good matches are spread, best first. Empty if one or two hold them all.
pub fn subsystems<'a>(view: &'a View, ranking: &Ranking) -> Vec<&'a str> {
    const FEWEST: usize = 3;
    const MOST: usize = 5;
    let floor = ranking.files.first().map_or(0.0, |best| best.score * CLOSE_ENOUGH);
    let good = ranking.files.iter().take_while(|ranked| ranked.score >= floor);
    let mut folders: Vec<&str> = Vec::new();
    for ranked in good.filter(|ranked| ranked.area == Area::Source && view.kind(ranked.file) == FileKind::Source) {
        let Some(end) = view.path(ranked.file).rfind('/') else { continue };
        let folder = &view.path(ranked.file)[..=end];
        // A top-level folder such as `src/` holds too much to stand for those in it.
        let holds =
            |outer: &str, inner: &str| outer == inner || outer.matches('/').count() > 1 && inner.starts_with(outer);
        if !folders.iter().any(|known| holds(known, folder) || holds(folder, known)) {
            folders.push(folder);
        }
    }
    folders.truncate(if folders.len() < FEWEST { 0 } else { MOST });
    folders
}
