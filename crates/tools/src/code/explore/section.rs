//! The source that an answer shows, file by file, within a budget.

use rutter_graph::View;
use rutter_model::{DefId, FileId};
use rutter_search::{Pick, Ranking};
use schemars::JsonSchema;
use serde::Serialize;

use super::excerpt::{Excerpt, Excerpts};
use crate::code::describe::Lines;
use crate::frame::Call;
use crate::text::{Budget, Source, Text, say};

/// A gap of this many lines costs less to fill than to mark and wonder about.
const SMALL_GAP: u32 = 2;

#[derive(Serialize, JsonSchema)]
pub(super) struct Section {
    file: String,
    /// What it is shown for, each with its whole range.
    about: Vec<String>,
    blocks: Vec<Block>,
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
}

/// Sections in the making.
pub(super) struct Drafts<'a> {
    call: &'a Call<'a>,
    view: &'a View,
    ranking: &'a Ranking,
    drafts: Vec<Draft>,
}

struct Draft {
    file: FileId,
    source: Source,
    picks: Vec<DefId>,
    shown: Excerpt,
    cost: usize,
}

impl<'a> Drafts<'a> {
    pub(super) fn new(call: &'a Call<'a>, view: &'a View, ranking: &'a Ranking) -> Self {
        Self { call, view, ranking, drafts: Vec::new() }
    }

    /// Shows as much of `pick` as `allowance` tokens pay for, and gives the tokens used.
    pub(super) fn add(&mut self, pick: Pick, allowance: usize) -> usize {
        let (view, file) = (self.view, pick.symbol.file);
        if self.drafts.iter().all(|draft| draft.file != file) {
            let source = self.call.source(view, file);
            self.drafts.extend(source.map(|source| Draft {
                file,
                source,
                picks: Vec::new(),
                shown: Excerpt::default(),
                cost: 0,
            }));
        }
        let Some(draft) = self.drafts.iter_mut().find(|draft| draft.file == file) else { return 0 };
        let forms = Excerpts { facts: view.facts(file), source: &draft.source, ranking: self.ranking }.of(pick);
        let before = draft.shown.clone();
        draft.picks.push(pick.symbol.def);
        // A line costs at least its number, which spares rendering what cannot fit.
        let may_fit = |form: &Excerpt| {
            form.quoted.iter().map(|lines| lines.len() as usize).sum::<usize>() <= allowance + draft.cost
        };
        for form in forms.into_iter().filter(may_fit).collect::<Vec<_>>() {
            draft.shown = Excerpt {
                quoted: [&before.quoted[..], &form.quoted].concat(),
                listed: [&before.listed[..], &form.listed].concat(),
            };
            let cost = Budget::cost(|text| draft.section(view).render(text));
            if cost <= draft.cost + allowance {
                let used = cost.saturating_sub(draft.cost);
                draft.cost += used;
                return used;
            }
        }
        draft.shown = before;
        draft.picks.pop();
        0
    }

    pub(super) fn shows(&self, file: FileId) -> bool {
        self.drafts.iter().any(|draft| draft.file == file && !draft.picks.is_empty())
    }

    /// In the order of `files`, and then in the order in which they were added.
    pub(super) fn finish(mut self, files: &[FileId]) -> Vec<Section> {
        self.drafts.sort_by_key(|draft| files.iter().position(|&file| file == draft.file).unwrap_or(usize::MAX));
        self.drafts.iter().filter(|draft| !draft.picks.is_empty()).map(|draft| draft.section(self.view)).collect()
    }
}

impl Draft {
    fn section(&self, view: &View) -> Section {
        let facts = view.facts(self.file);
        let mut quoted = self.shown.quoted.clone();
        quoted.retain(|lines| lines.len() > 0);
        quoted.sort_unstable();
        quoted.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1 + SMALL_GAP + 1;
            kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
            joins
        });
        let mut listed = self.shown.listed.clone();
        listed.sort_unstable();
        listed.dedup();

        listed.retain(|&id| !quoted.iter().any(|lines| lines.contains(facts.def(id).line)));
        let list = |&id: &DefId| {
            let def = facts.def(id);
            let signature = Some(facts.str(def.signature.get().unwrap_or(def.name)).into());
            let depth = facts.def_chain(id).count() - 1;
            Block { start_line: def.start_line, end_line: def.end_line, source: None, signature, depth }
        };
        let quote = |&Lines(first, last): &Lines| {
            let source = Some(self.source.lines(first, last).into());
            Block { start_line: first, end_line: last, source, signature: None, depth: 0 }
        };
        let mut blocks: Vec<Block> = quoted.iter().map(quote).chain(listed.iter().map(list)).collect();
        blocks.sort_by_key(|block| block.start_line);

        let about = self.picks.iter().map(|id| {
            let (name, whole) = match id.get() {
                Some(id) => (facts.qualified_name(id), Lines(facts.def(id).start_line, facts.def(id).end_line)),
                None => ("lines".into(), Lines(1, view.info(self.file).lines.max(1))),
            };
            let is_whole = quoted.iter().any(|lines| lines.contains(whole.0) && lines.contains(whole.1));
            let form = if is_whole || self.source.text().is_empty() {
                ""
            } else if listed.iter().any(|&id| whole.contains(facts.def(id).line)) {
                " (outline)"
            } else {
                " (in part)"
            };
            format!("{name} {whole}{form}")
        });
        Section { file: view.path(self.file).into(), about: about.collect(), blocks }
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
                Some(source) => text.source(block.start_line, source),
                None => say!(text, "{:indent$}{lines} {}", "", block.signature.as_deref().unwrap_or("")),
            }
        }
    }
}
