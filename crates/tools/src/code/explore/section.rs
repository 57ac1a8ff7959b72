//! The source that an answer shows, file by file, within a budget.

use rutter_graph::View;
use rutter_locate::Place;
use rutter_model::{DefId, Facts, FileId};
use rutter_search::{Pick, Ranking};
use rutter_workspace::Call;
use rutter_workspace::text::{Budget, Lines, Source, Text, estimate, joined, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::excerpt::{Excerpt, Excerpts, quoting};

/// A gap of this many lines costs less to fill than to mark and wonder about.
const SMALL_GAP: u32 = 2;

#[derive(Serialize, JsonSchema)]
pub(super) struct Section {
    file: String,
    /// What it is shown for, each with its whole range.
    about: Vec<String>,
    blocks: Vec<Block>,
    /// If what was asked for did not fit, the query that gives the rest of it.
    rest: Option<String>,
}

/// Verbatim `source`, or the `signature` of a definition whose source is left out.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Block {
    start_line: u32,
    end_line: u32,
    source: Option<String>,
    signature: Option<String>,
    /// How many definitions enclose the one that is listed.
    #[serde(skip)]
    depth: usize,
    /// Its lines were asked for by number, so a long one is not cut.
    #[serde(skip)]
    is_exact: bool,
}

/// Sections in the making.
pub(super) struct Drafts<'a> {
    call: &'a Call<'a>,
    view: &'a View,
    ranking: &'a Ranking,
    is_question: bool,
    drafts: Vec<Draft>,
}

struct Draft {
    file: FileId,
    source: Source,
    subjects: Vec<Subject>,
    shown: Excerpt,
    cost: usize,
}

/// What a section is shown for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    /// With no definition, the file.
    Symbol {
        def: DefId,
        is_asked_whole: bool,
    },
    Range {
        lines: Lines,
        is_exact: bool,
    },
}

impl<'a> Drafts<'a> {
    pub(super) fn new(call: &'a Call<'a>, view: &'a View, ranking: &'a Ranking, is_question: bool) -> Self {
        Self { call, view, ranking, is_question, drafts: Vec::new() }
    }

    /// The index of a file's draft. None if it has no text that may be shown.
    fn open(&mut self, file: FileId) -> Option<usize> {
        self.drafts.iter().position(|draft| draft.file == file).or_else(|| {
            let source = self.call.source(self.view, file)?;
            self.drafts.push(Draft { file, source, subjects: Vec::new(), shown: Excerpt::default(), cost: 0 });
            Some(self.drafts.len() - 1)
        })
    }

    fn excerpts(&self, at: usize) -> Excerpts<'_> {
        let Draft { file, source, .. } = &self.drafts[at];
        Excerpts { facts: self.view.facts(*file), source, ranking: self.ranking, is_question: self.is_question }
    }

    /// Shows as much of `pick` as `allowance` tokens pay for, and gives the tokens used. None if nothing fits.
    pub(super) fn add(&mut self, pick: Pick, allowance: usize) -> Option<usize> {
        let at = self.open(pick.symbol.file)?;
        let forms = self.excerpts(at).of(pick);
        let subject = Subject::Symbol { def: pick.symbol.def, is_asked_whole: pick.is_named && !self.is_question };
        self.drafts[at].show(self.view, subject, forms, allowance)
    }

    /// As [`Drafts::add`]. The least that it shows is the first line.
    pub(super) fn add_place(&mut self, place: Place, allowance: usize) -> Option<usize> {
        let at = self.open(place.file)?;
        let lines = Lines(place.lines.0, place.lines.1.min(self.drafts[at].source.line_count()));
        if lines.is_empty() {
            return None;
        }
        if place.is_point {
            let (def, forms) = self.excerpts(at).around(lines.0);
            let window = Subject::Range { lines, is_exact: false };
            let subject = def.map_or(window, |def| Subject::Symbol { def, is_asked_whole: false });
            return self.drafts[at].show(self.view, subject, forms, allowance);
        }
        let draft = &mut self.drafts[at];
        let is_shown = |line: u32| draft.shown.quoted.iter().any(|shown| shown.contains(line));
        let mut spent = 0;
        let fitting = (lines.0..=lines.1).take_while(|&line| {
            spent += if is_shown(line) { 0 } else { estimate(&format!("{line}\t{}\n", draft.source.line(line))) };
            spent <= allowance
        });
        // The heading and the way to go on need room too.
        let lengths = std::iter::successors(Some(fitting.count() as u32), |length| length.checked_sub(1 + length / 32));
        let starts =
            lengths.take_while(|&length| length > 0).map(|length| quoting([Lines(lines.0, lines.0 + length - 1)]));
        draft.show(self.view, Subject::Range { lines, is_exact: true }, starts, allowance).or_else(|| {
            let cut = Subject::Range { lines, is_exact: false };
            draft.show(self.view, cut, [quoting([Lines(lines.0, lines.0)])], allowance)
        })
    }

    pub(super) fn shows(&self, file: FileId) -> bool {
        self.drafts.iter().any(|draft| draft.file == file && !draft.subjects.is_empty())
    }

    /// In the order of `files`, and then in the order in which they were added.
    pub(super) fn finish(mut self, files: &[FileId]) -> Vec<Section> {
        self.drafts.sort_by_key(|draft| files.iter().position(|&file| file == draft.file).unwrap_or(usize::MAX));
        self.drafts.iter().filter(|draft| !draft.subjects.is_empty()).map(|draft| draft.section(self.view)).collect()
    }
}

impl Draft {
    /// Takes the first of `forms` that `allowance` pays for, and gives the tokens used.
    fn show(
        &mut self,
        view: &View,
        subject: Subject,
        forms: impl IntoIterator<Item = Excerpt>,
        allowance: usize,
    ) -> Option<usize> {
        let (before, count) = (self.shown.clone(), self.subjects.len());
        if !self.subjects.contains(&subject) {
            self.subjects.push(subject);
        }
        for form in forms {
            // A line costs at least its number, which spares rendering what cannot fit.
            if form.quoted.iter().map(|lines| lines.len() as usize).sum::<usize>() > allowance + self.cost {
                continue;
            }
            self.shown = Excerpt {
                quoted: [&before.quoted[..], &form.quoted].concat(),
                listed: [&before.listed[..], &form.listed].concat(),
            };
            let used = Budget::cost(|text| self.section(view).render(text)).saturating_sub(self.cost);
            if used <= allowance {
                self.cost += used;
                return Some(used);
            }
        }
        self.shown = before;
        self.subjects.truncate(count);
        None
    }

    fn section(&self, view: &View) -> Section {
        let (facts, path) = (view.facts(self.file), view.path(self.file));
        let is_exact = self.subjects.iter().any(|subject| matches!(subject, Subject::Range { is_exact: true, .. }));
        let quoted = joined(self.shown.quoted.clone(), if is_exact { 0 } else { SMALL_GAP });
        let mut listed = self.shown.listed.clone();
        listed.sort_unstable();
        listed.dedup();

        listed.retain(|&id| !quoted.iter().any(|lines| lines.contains(facts.def(id).line)));
        let list = |&id: &DefId| {
            let def = facts.def(id);
            let signature = Some(facts.str(def.signature.get().unwrap_or(def.name)).into());
            let depth = facts.def_chain(id).count() - 1;
            Block { start_line: def.start_line, end_line: def.end_line, source: None, signature, depth, is_exact }
        };
        let quote = |&Lines(first, last): &Lines| {
            let source = Some(self.source.lines(first, last).into());
            Block { start_line: first, end_line: last, source, signature: None, depth: 0, is_exact }
        };
        let mut blocks: Vec<Block> = quoted.iter().map(quote).chain(listed.iter().map(list)).collect();
        blocks.sort_by_key(|block| block.start_line);

        let (mut about, mut missing) = (Vec::new(), Vec::new());
        let mut subjects: Vec<_> = self.subjects.iter().map(|&it| (self.extent(facts, it), it)).collect();
        subjects.sort_by_key(|&((_, whole), _)| (whole.0, std::cmp::Reverse(whole.1)));
        let (mut covered, mut previous) = (0, String::new());
        for ((name, whole), subject) in subjects {
            if whole.1 <= covered {
                continue;
            }
            let start = quoted.iter().find(|lines| lines.contains(whole.0));
            let unshown = Lines(start.map_or(whole.0, |start| start.1.saturating_add(1)), whole.1);
            let form = if unshown.is_empty() || self.source.text().is_empty() {
                ""
            } else if listed.iter().any(|&id| whole.contains(facts.def(id).line)) {
                " (outline)"
            } else {
                missing.extend((!matches!(subject, Subject::Symbol { is_asked_whole: false, .. })).then_some(unshown));
                " (in part)"
            };
            covered = if form.is_empty() { whole.1 } else { covered };
            let is_repeated = matches!(subject, Subject::Range { .. }) && ["line", "lines"].contains(&&*previous);
            about.push(if is_repeated { format!("{whole}{form}") } else { format!("{name} {whole}{form}") });
            previous = name;
        }
        let missing: Vec<String> =
            joined(missing, 0).iter().map(|Lines(first, last)| format!("{first}-{last}")).collect();
        let rest = (!missing.is_empty()).then(|| format!("{path}:{}", missing.join(",")));
        Section { file: path.into(), about, blocks, rest }
    }

    fn extent(&self, facts: Facts<'_>, subject: Subject) -> (String, Lines) {
        match subject {
            Subject::Range { lines, .. } => (if lines.len() == 1 { "line" } else { "lines" }.into(), lines),
            Subject::Symbol { def: DefId::NONE, .. } => ("lines".into(), Lines(1, self.source.line_count().max(1))),
            Subject::Symbol { def, .. } => (facts.qualified_name(def), Lines::of(facts.def(def))),
        }
    }
}

impl Section {
    pub(super) fn render(&self, text: &mut Text) {
        text.blank();
        say!(text, "## {}: {}", self.file, self.about.join(", "));
        for (index, block) in self.blocks.iter().enumerate() {
            if index > 0 && (block.source.is_some() || self.blocks[index - 1].source.is_some()) {
                say!(text, "…");
            }
            let (lines, indent) = (Lines(block.start_line, block.end_line), block.depth + 1);
            match &block.source {
                Some(source) if block.is_exact => {
                    (block.start_line..).zip(source.lines()).for_each(|(number, line)| say!(text, "{number}\t{line}"));
                }
                Some(source) => text.source(block.start_line, source),
                None => say!(text, "{:indent$}{lines} {}", "", block.signature.as_deref().unwrap_or("")),
            }
        }
        self.rest.iter().for_each(|rest| say!(text, "[for the rest, query={rest:?}]"));
    }
}
