//! Which few symbols an answer to a question should show.

use rutter_graph::{FileKind, View};
use rutter_model::{DefFlags, DefId, DefRef, FileId, Kind};

use crate::{Area, Mention, Question, Ranking};

/// How many namesakes are shown in full.
const MOST_NAMESAKES: usize = 3;
/// A matching function of more lines than this is shown in part.
pub const LONGEST_WHOLE: u32 = 250;
/// What the source of a question's matches may come to whatever the budget, since the next is seldom the answer.
const MATCH_BYTES: f32 = 5000.0;
/// A match is worth its chance times this many bytes.
const BYTES_FOR_CERTAINTY: f32 = 55_000.0;
const SURE: f32 = 0.4;
const MOST_FILES_SHOWN: usize = 4;
/// A file is a good match if it scores this share of the best one.
const CLOSE_ENOUGH: f32 = 0.72;

/// The heart of an answer.
pub struct Focus {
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

impl Focus {
    /// What the question names comes first, then, unless it is nothing but names, what best fits its words.
    pub fn new(view: &View, question: &Question, ranking: &Ranking, max_files: usize) -> Self {
        let mut focus = Self { picks: Vec::new(), namesakes: Vec::new(), files: Vec::new(), is_sure: false };
        if !question.is_names_only {
            focus.files = ranking.files.iter().take(max_files).map(|ranked| ranked.file).collect();
        }
        for mention in &question.mentions {
            focus.add_named(view, question, mention, ranking, max_files);
        }
        if !question.is_names_only {
            focus.add_matches(view, ranking);
        }
        focus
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
        let mut spent: f32 = self.picks.iter().map(|pick| bytes_to_show(view, pick.symbol)).sum();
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

    fn pick(&mut self, pick: Pick) {
        if self.picks.iter().all(|known| known.symbol != pick.symbol) {
            self.picks.push(pick);
        }
    }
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
    const FILE_FIT: i32 = 5;
    const OWN_FIT: f32 = 5.5;
    /// BM25 weighs a long function down, but more that can be asked about happens in it.
    const SIZE: f32 = 1.25;
    /// In code, a type, a value or a passage is less often the answer than a function that fits as well.
    const NO_FUNCTION: f32 = 0.1;
    const NO_CODE: f32 = 0.5;
    let ranked = || ranking.files.iter().filter(|ranked| files.contains(&ranked.file)).take(MOST_FILES);
    let top = ranked().next().map_or(1.0, |best| best.score);
    let mut matches = Vec::new();
    for ranked in ranked().filter(|ranked| ranked.score > 0.0) {
        let own = ranked.matches(true);
        let has_functions = own.iter().any(|&(def, _)| is_function(view, DefRef { file: ranked.file, def }));
        let otherwise = if has_functions { NO_FUNCTION } else { NO_CODE };
        for (def, score) in own {
            let symbol = DefRef { file: ranked.file, def };
            let (bytes, is_function) = (bytes_to_show(view, symbol), is_function(view, symbol));
            let fit = (ranked.score / top).powi(FILE_FIT) * (OWN_FIT * score / ranked.score).exp();
            let fit = fit * if is_function { 1.0 } else { otherwise };
            matches.push(Match { symbol, fit, chance: fit * bytes.powf(SIZE), bytes });
        }
    }
    let all: f32 = matches.iter().map(|it| it.chance).sum();
    matches.iter_mut().for_each(|it| it.chance /= all);
    matches
}

fn is_function(view: &View, symbol: DefRef) -> bool {
    symbol.def != DefId::NONE && (view.def(symbol).kind().is_callable() || view.def(symbol).kind() == Kind::Property)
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
fn bytes_to_show(view: &View, symbol: DefRef) -> f32 {
    const HEADING: f32 = 70.0;
    const LINE_NUMBER: f32 = 5.0;
    const PASSAGE: f32 = 1000.0;
    let Some(def) = symbol.def.get().map(|_| view.def(symbol)) else { return HEADING + PASSAGE };
    let lines = def.end_line.saturating_sub(def.start_line).saturating_add(1);
    let whole = def.end.saturating_sub(def.start) as f32 + LINE_NUMBER * lines as f32;
    HEADING + if is_function(view, symbol) && lines <= LONGEST_WHOLE { whole } else { whole.min(PASSAGE) }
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
