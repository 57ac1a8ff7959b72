//! The ways to show a symbol or a file, from its whole source down to its signature.

use rutter_model::{Def, DefFlags, DefId, Facts, Kind};
use rutter_search::{Pick, Ranking};

use crate::code::describe::Lines;
use crate::text::Source;

/// Above this many lines a type or a file is shown as an outline.
const LARGE_TYPE: u32 = 120;
const LARGE_FILE: u32 = 200;
/// Above this many lines, what only matches the words is shown in part.
const LONG_MATCH: u32 = 70;
const LONG_DATA: u32 = 30;
const PASSAGE: u32 = 24;
const CONTEXT: u32 = 4;
const MOST_HEAD_LINES: u32 = 12;
const MOST_COMMENT_LINES: u32 = 20;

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
}

impl Excerpts<'_> {
    /// The fullest first, down to one that is next to nothing.
    pub(super) fn of(&self, pick: Pick) -> Vec<Excerpt> {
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
            if whole.len() <= if pick.is_named { LARGE_TYPE } else { LARGE_TYPE / 3 } {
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
            let longest = if def.kind().is_data() { LONG_DATA } else { LONG_MATCH };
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

    fn of_file(&self, pick: Pick) -> Vec<Excerpt> {
        let whole = Lines(1, self.source.text().lines().count() as u32);
        let mut forms = Vec::new();
        if whole.len() <= if pick.is_named { LARGE_FILE } else { PASSAGE } {
            forms.push(quoting([whole]));
        }
        if !pick.is_named {
            forms.push(quoting([self.passage(whole)]));
        } else if self.facts.defs.is_empty() {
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
        let with = |listed: Vec<DefId>| Excerpt { quoted: vec![head], listed };
        let score = |&def: &DefId| self.ranking.score(rutter_model::DefRef { def, ..pick.symbol });
        let mut major: Vec<DefId> = members.iter().copied().filter(|&member| !self.is_minor(member)).collect();
        let mut forms = if pick.is_named { vec![with(members.to_vec()), with(major.clone())] } else { Vec::new() };
        major.sort_by(|a, b| score(b).total_cmp(&score(a)));
        major.truncate(FEW);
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

    /// The first line of the comment right above a definition or, if that is longer than `most`, of the definition.
    fn comment_start(&self, def: &Def, most: u32) -> u32 {
        let is_comment = |&line: &u32| {
            let text = self.source.line(line).trim_start();
            text == "#" || ["//", "/*", "* ", "*/", "# ", "--"].iter().any(|mark| text.starts_with(mark)) || text == "*"
        };
        let length = (1..def.start_line).rev().take_while(is_comment).take(most as usize + 1).count() as u32;
        def.start_line - if length > most { 0 } else { length }
    }

    fn trimmed(&self, lines: Lines) -> Lines {
        let has_text = |&line: &u32| !self.source.line(line).trim().is_empty();
        Lines(
            (lines.0..=lines.1).find(has_text).unwrap_or(lines.0),
            (lines.0..=lines.1).rfind(has_text).unwrap_or(lines.1),
        )
    }
}

fn quoting(ranges: impl IntoIterator<Item = Lines>) -> Excerpt {
    Excerpt { quoted: ranges.into_iter().collect(), listed: Vec::new() }
}

/// Ever shorter starts of `lines`.
fn beginnings(lines: Lines) -> impl Iterator<Item = Excerpt> {
    let lengths = std::iter::successors(Some(lines.len().min(2000)), |length| Some(length * 2 / 3));
    lengths.take_while(|&length| length > CONTEXT).map(move |length| quoting([Lines(lines.0, lines.0 + length - 1)]))
}
