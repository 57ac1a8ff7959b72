//! view=hubs and view=orphans.

use rutter_knowledge::{BrokenLink, Hub, suggested_hubs};
use rutter_locate::PathFilter;
use rutter_model::{DefFlags, DefId, DefRef};
use rutter_workspace::Result;
use rutter_workspace::text::{counted, shorten, so_far};

use super::row::Row;
use super::{Lookup, Output};

const HOW_TO_WRITE_ONE: &str =
    "A hub is a Markdown file with [[path]] or [[path|note]] links; a `FEATURE: name` comment adds a file to one.";
const MOST_SIGNATURES: usize = 20;
const SIGNATURE_BYTES: usize = 140;

impl Lookup<'_> {
    pub(super) fn hubs(&self) -> Output {
        let (library, mut hubs) = (self.library, self.library.hubs());
        let suggested = suggested_hubs(self.call.project().places(), self.view);
        let and_suggested =
            if suggested.is_empty() { String::new() } else { format!(" and {} suggested", suggested.len()) };
        let mut summary = counted(hubs.len(), "hub") + &and_suggested + so_far(self.view);
        hubs.extend(suggested);
        match self.target() {
            _ if hubs.is_empty() => summary = format!("No hubs{}. {HOW_TO_WRITE_ONE}", so_far(self.view)),
            Some(target) => {
                let named: Vec<&Hub> = hubs.iter().filter(|hub| library.is_called(hub, target)).collect();
                if let [only] = named[..] {
                    return self.one_hub(only);
                }
                hubs = library.rank_hubs(hubs, target, |doc| self.knowledge.confidence_in(library, doc) as f32);
                summary =
                    format!("{} of {summary} fit, best first. Give one's name or path to see its code", hubs.len());
            }
            None => {}
        }
        self.list(self.heading(summary, &[]), &hubs, |hub| {
            let contents = library.contents(hub);
            let broken = contents.broken.len();
            let broken = if broken > 0 { format!(", {}", counted(broken, "broken link")) } else { String::new() };
            self.hub(hub).with_detail(format!("{}{broken}", counted(contents.members.len(), "member")))
        })
    }

    fn hub(&self, hub: &Hub) -> Row {
        let kind = if hub.is_suggested { "suggested" } else { "feature" };
        let mut row = hub.doc.map_or_else(|| Row::plain(kind, &format!("\"{}\"", hub.name)), |doc| self.document(doc));
        row.name = Some(hub.name.clone());
        row
    }

    fn one_hub(&self, hub: &Hub) -> Output {
        let contents = self.library.contents(hub);
        let broken = contents.broken.iter().map(|BrokenLink { target, line, is_ambiguous, .. }| {
            let mut row = Row::plain("broken_link", &format!("[[{target}]] on line {line}"));
            (row.name, row.line) = (Some(target.clone()), Some(*line));
            row.with_detail(
                if *is_ambiguous { "it fits several; give more of the path" } else { "nothing has that name" }.into(),
            )
        });
        let linked = contents.documents.iter().map(|&doc| self.document(doc).with_detail("linked".into()));
        let members = contents.members.iter().map(|(symbol, note)| {
            let mut row = self.symbol(*symbol);
            (row.excerpt, row.skeleton) = (note.clone(), self.skeleton(*symbol));
            row
        });
        let rows: Vec<Row> = broken.chain(linked).chain(members).collect();
        let counts = [(contents.members.len(), "member"), (contents.broken.len(), "broken link")]
            .map(|(count, noun)| counted(count, noun));
        let summary = format!("{}: {}", self.hub(hub).label, counts.join(", "));
        self.list(self.heading(summary, hub.doc.as_slice()), &rows, Row::clone)
    }

    /// The types and functions of a file or symbol and their members, each after its line number.
    fn skeleton(&self, outer: DefRef) -> Vec<String> {
        let facts = self.view.facts(outer.file);
        let is_inside = |id| outer.def == DefId::NONE || facts.def_chain(id).any(|owner| owner == outer.def);
        let is_shown = |&id: &DefId| {
            let def = facts.def(id);
            (def.kind().is_callable() || def.kind().is_type()) && !def.flags.contains(DefFlags::LOCAL) && is_inside(id)
        };
        let shown: Vec<DefId> = facts.def_ids().filter(is_shown).collect();
        let signature = |&id: &DefId| {
            let (def, indent) = (facts.def(id), "  ".repeat(facts.def_chain(id).count() - 1));
            format!("{}\t{indent}{}", def.line, shorten(facts.str(def.signature), SIGNATURE_BYTES))
        };
        let more = (shown.len() > MOST_SIGNATURES)
            .then(|| format!("[{} more; see code_outline]", shown.len() - MOST_SIGNATURES));
        shown.iter().take(MOST_SIGNATURES).map(signature).chain(more).collect()
    }

    pub(super) fn orphans(&self) -> Result<Output> {
        let (hubs, filter) = (self.library.hubs(), PathFilter::new(self.call, self.view, self.target())?);
        if !self.view.is_complete() {
            return Ok(self.heading("Orphans are not known until the index is finished.".into(), &[]));
        }
        let mut files = self.library.orphans(&hubs);
        files.retain(|&file| filter.matches(self.view.path(file)));
        let advice = if hubs.is_empty() { format!(". {HOW_TO_WRITE_ONE}") } else { String::new() };
        let summary =
            format!("{} outside the {}{advice}", counted(files.len(), "source file"), counted(hubs.len(), "hub"));
        Ok(self.list(self.heading(summary, &[]), &files, |&file| {
            let mut row = self.symbol(DefRef { file, def: DefId::NONE });
            row.label = self.view.path(file).into();
            row
        }))
    }
}
