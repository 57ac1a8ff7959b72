//! The ways to show a symbol or a file, from its whole source down to its signature.

use rutter_locate::{LONGEST_BLOCK, MOST_COMMENT_LINES, comment_start, definition_around, with_comment};
use rutter_model::{Def, DefFlags, DefId, Facts, Kind};
use rutter_search::{LONGEST_WHOLE, Pick, Ranking};
use rutter_workspace::text::{Lines, Source};

/// Above this many lines a type or a file is shown as an outline.
const LARGE_TYPE: u32 = 120;
const LARGE_FILE: u32 = 200;
/// Above this many lines, what only matches the words is shown in part.
const LONG_MATCH: u32 = 70;
const WINDOW: u32 = 20;
const LONG_DATA: u32 = 30;
const PASSAGE: u32 = 24;
const CONTEXT: u32 = 4;
const MOST_HEAD_LINES: u32 = 12;

/// Lines to quote, and definitions to list by their signatures.
#[derive(Clone, Default)]
pub(super) struct Excerpt {
    pub(super) quoted: Vec<Lines>,
    pub(super) listed: Vec<DefId>,
}

pub(super) struct Excerpts<'a> {
    pub(super) facts: Facts<'a>,
    pub(super) source: &'a Source,
    pub(super) ranking: &'a Ranking,
    /// In a question, a large type or file is named for some part of it.
    pub(super) is_question: bool,
}

impl Excerpts<'_> {
    /// The fullest first, down to one that is next to nothing.
    pub(super) fn of(&self, pick: Pick) -> Vec<Excerpt> {
        let line = self.ranking.clues(pick.symbol).find_map(|clue| clue.line);
        if let Some(line) = line.filter(|&line| !pick.is_named && line <= self.source.line_count()) {
            return self.around(line).1;
        }
        let Some(id) = pick.symbol.def.get() else { return self.of_file(pick) };
        let def = self.facts.def(id);
        let whole = Lines(
            self.comment_start(def, if pick.is_named { MOST_COMMENT_LINES } else { MOST_HEAD_LINES / 2 }),
            def.end_line,
        );
        let members = self.members(id);
        let is_container = def.kind().is_type() || def.kind() == Kind::Module;
        let mut forms = Vec::new();
        if is_container && !members.is_empty() {
            let outside: Vec<DefId> =
                members.iter().copied().filter(|&member| !whole.contains(self.facts.def(member).line)).collect();
            if whole.len() <= if self.wants_all(pick) || pick.is_best { LARGE_TYPE } else { LARGE_TYPE / 3 } {
                forms.extend(self.outlines(pick, whole, &outside));
            }
            let first_member = members
                .iter()
                .map(|&member| self.comment_start(self.facts.def(member), MOST_COMMENT_LINES))
                .filter(|&line| line > def.line)
                .min();
            let head_end = first_member.map_or(whole.1, |line| line - 1).min(whole.1).min(def.line + MOST_HEAD_LINES);
            forms.extend(self.outlines(pick, self.trimmed(Lines(whole.0, head_end)), &members));
        } else {
            let is_document = self.facts.refs().is_empty();
            let longest = match () {
                () if def.kind().is_executable() => LONGEST_WHOLE,
                () if pick.is_best && !is_document => LARGE_TYPE,
                () if def.kind().is_data() || is_document => LONG_DATA,
                () => LONG_MATCH,
            };
            if pick.is_named || whole.len() <= longest {
                forms.push(quoting([whole]));
            }
            if pick.is_named {
                forms.extend(beginnings(whole));
            } else if whole.len() > PASSAGE {
                let head = Lines(def.start_line, def.line + CONTEXT);
                forms.push(quoting([head, self.passage(Lines(def.line, whole.1))]));
            }
        }
        forms.push(Excerpt { quoted: Vec::new(), listed: vec![id] });
        forms
    }

    /// The definition around `line`, if any, and the forms to show it in. The last is that line alone.
    pub(super) fn around(&self, line: u32) -> (Option<DefId>, Vec<Excerpt>) {
        let id = definition_around(self.facts, line).or_else(|| self.facts.def_at_line(line));
        let def =
            id.map(|id| self.facts.def(id)).filter(|def| def.end_line > def.start_line || def.kind().is_callable());
        let whole = def.map(|def| with_comment(self.source, Lines::of(def)));
        let mut forms =
            Vec::from_iter(whole.filter(|whole| whole.len() <= LONGEST_BLOCK).map(|whole| quoting([whole])));
        let bounds = whole.unwrap_or(Lines(1, u32::MAX));
        for reach in [WINDOW, WINDOW / 2, CONTEXT, 1] {
            let window = self.source.window(line, reach, reach);
            let head = def.map(|def| Lines(def.line, def.line));
            forms.push(quoting(head.into_iter().chain([Lines(window.0.max(bounds.0), window.1.min(bounds.1))])));
        }
        forms.push(quoting([Lines(line, line)]));
        (id, forms)
    }

    fn wants_all(&self, pick: Pick) -> bool {
        pick.is_named && !self.is_question
    }

    fn of_file(&self, pick: Pick) -> Vec<Excerpt> {
        let whole = Lines(1, self.source.line_count());
        let mut forms = Vec::new();
        let longest = if pick.is_named { LONG_MATCH } else { PASSAGE };
        if whole.len() <= if self.wants_all(pick) { LARGE_FILE } else { longest } {
            forms.push(quoting([whole]));
        }
        if !self.wants_all(pick) {
            forms.push(quoting([self.passage(whole)]));
        } else if self.facts.defs().is_empty() {
            forms.extend(beginnings(Lines(1, whole.1.min(2 * LARGE_FILE))));
        } else {
            let at_depth = |most| {
                let is_listed = |&id: &DefId| {
                    self.facts.def_chain(id).count() <= most
                        && (self.facts.def(id).parent == DefId::NONE || !self.is_minor(id))
                };
                Excerpt { quoted: Vec::new(), listed: self.facts.def_ids().filter(is_listed).collect() }
            };
            forms.extend([at_depth(2), at_depth(1)]);
        }
        forms
    }

    /// `head` with all of `members`, then with fewer. A type that only matches the words lists only those that do too.
    fn outlines(&self, pick: Pick, head: Lines, members: &[DefId]) -> Vec<Excerpt> {
        const FEW: usize = 8;
        const FEW_MATCHING: usize = 4;
        let with = |listed: Vec<DefId>| Excerpt { quoted: vec![head], listed };
        let score = |&def: &DefId| self.ranking.score(rutter_model::DefRef { def, ..pick.symbol });
        let mut major: Vec<DefId> = members.iter().copied().filter(|&member| !self.is_minor(member)).collect();
        let mut forms =
            if self.wants_all(pick) { vec![with(members.to_vec()), with(major.clone())] } else { Vec::new() };
        major.sort_by(|a, b| score(b).total_cmp(&score(a)));
        major.retain(|member| self.wants_all(pick) || score(member) > 0.0);
        major.truncate(if self.wants_all(pick) { FEW } else { FEW_MATCHING });
        forms.push(with(major));
        forms
    }

    /// Those written inside it, and those that this file adds to it from outside.
    fn members(&self, owner: DefId) -> Vec<DefId> {
        let (facts, name) = (self.facts, self.facts.str(self.facts.def(owner).name));
        facts
            .def_ids()
            .filter(|&id| facts.def(id).parent == owner || facts.str(facts.def(id).qualifier) == name)
            .collect()
    }

    fn is_minor(&self, id: DefId) -> bool {
        let def = self.facts.def(id);
        def.flags.contains(DefFlags::LOCAL) || def.kind().is_data() && def.kind() != Kind::Property
    }

    /// The lines within `lines` that best fit the question, with a little on either side.
    fn passage(&self, lines: Lines) -> Lines {
        let found = self.ranking.passage(self.source.lines(lines.0, lines.1), PASSAGE - 2 * CONTEXT);
        let (first, last) = found.map_or((1, PASSAGE), |passage| (passage.first, passage.last));
        self.trimmed(Lines(lines.0 + first.saturating_sub(1 + CONTEXT), lines.1.min(lines.0 + last - 1 + CONTEXT)))
    }

    fn comment_start(&self, def: Def, most: u32) -> u32 {
        comment_start(self.source, def.start_line, most)
    }

    fn trimmed(&self, lines: Lines) -> Lines {
        let has_text = |&line: &u32| !self.source.line(line).trim().is_empty();
        Lines(
            (lines.0..=lines.1).find(has_text).unwrap_or(lines.0),
            (lines.0..=lines.1).rfind(has_text).unwrap_or(lines.1),
        )
    }
}

pub(super) fn quoting(ranges: impl IntoIterator<Item = Lines>) -> Excerpt {
    Excerpt { quoted: ranges.into_iter().collect(), listed: Vec::new() }
}

/// Ever shorter starts of `lines`.
fn beginnings(lines: Lines) -> impl Iterator<Item = Excerpt> {
    let lengths = std::iter::successors(Some(lines.len().min(2000)), |length| Some(length * 2 / 3));
    lengths.take_while(|&length| length > CONTEXT).map(move |length| quoting([Lines(lines.0, lines.0 + length - 1)]))
}
