//! Which few symbols an answer to a question should show.

use rutter_graph::{FileKind, View};
use rutter_model::{DefFlags, DefId, DefRef, FileId};

use crate::{Area, Mention, Question, Ranking};

/// How many namesakes are shown in full.
const MOST_NAMESAKES: usize = 3;
const MOST_MATCHES: usize = 7;
const MOST_MATCHES_A_FILE: usize = 3;
const MOST_FILES_SHOWN: usize = 4;
/// A match is shown if it scores this share of the best one.
const CLOSE_ENOUGH: f32 = 0.72;

/// The heart of an answer.
pub struct Focus {
    /// What to show, the most important first.
    pub picks: Vec<Pick>,
    /// What else has one of the names asked for.
    pub namesakes: Vec<DefRef>,
    /// The files that the answer is about, best first.
    pub files: Vec<FileId>,
}

#[derive(Clone, Copy)]
pub struct Pick {
    /// With no definition, the file itself.
    pub symbol: DefRef,
    /// Whether the question names it, and does not only describe it.
    pub is_named: bool,
}

impl Focus {
    /// What the question names comes first, then, unless it is nothing but names, what best fits its words.
    pub fn new(view: &View, question: &Question, ranking: &Ranking, max_files: usize) -> Self {
        let mut focus = Self { picks: Vec::new(), namesakes: Vec::new(), files: Vec::new() };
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
            let is_rival = index == 0 || standing(symbol) <= standing(first) && (is_alone || fits_as_well);
            if index < MOST_NAMESAKES && is_rival && self.admit(symbol.file, max_files) {
                self.pick(symbol, true);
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

    fn add_matches(&mut self, view: &View, ranking: &Ranking) {
        let hits = ranking.hits(true);
        let floor = hits.first().map_or(0.0, |&(_, best)| best * CLOSE_ENOUGH);
        let limit = MOST_MATCHES.saturating_sub(self.picks.len() / 2) + self.picks.len();
        for (symbol, _) in hits.into_iter().take_while(|&(_, score)| score >= floor) {
            let in_file = self.picks.iter().filter(|pick| pick.symbol.file == symbol.file && !pick.is_named).count();
            let place = self.files.iter().position(|&file| file == symbol.file);
            let is_redundant = symbol.def != DefId::NONE
                && view.def(symbol).flags.contains(DefFlags::DECLARATION)
                && self.picks.iter().any(|pick| view.name(pick.symbol) == view.name(symbol));
            // The best file deserves one more.
            let has_room = place.is_some_and(|place| {
                place < MOST_FILES_SHOWN && in_file < MOST_MATCHES_A_FILE + usize::from(place == 0)
            });
            if has_room && !is_redundant && self.picks.len() < limit {
                self.pick(symbol, false);
            }
        }
    }

    fn pick(&mut self, symbol: DefRef, is_named: bool) {
        if self.picks.iter().all(|pick| pick.symbol != symbol) {
            self.picks.push(Pick { symbol, is_named });
        }
    }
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
