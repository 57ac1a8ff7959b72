//! A file without its bodies.

use rutter_graph::View;
use rutter_model::{DefFlags, DefId, Facts, FileId};
use rutter_workspace::text::{Budget, Lines, Text, counted, first_sentence, say, shorten, with_previous};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use super::Output;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Heading {
    /// The comment that opens the file.
    doc: Option<String>,
    imports: Vec<String>,
    exports: Vec<String>,
}

impl Merge for Heading {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { doc: optional_remark, imports: list, exports: list })
    }
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Signature {
    name: String,
    kind: &'static str,
    start_line: u32,
    end_line: u32,
    /// How many definitions enclose it.
    depth: usize,
    /// The type that it is a member of, if it is written outside that type.
    owner: Option<String>,
    signature: String,
    doc: Option<String>,
}

/// What is left out to fit, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Omission {
    Nothing,
    Docs,
    Fields,
}

pub(super) fn of(call: &Call<'_>, view: &View, file: FileId, depth: usize) -> Output {
    call.check_health(view, [file]);
    let (info, facts) = (view.info(file), view.facts(file));
    let summary = |omission| {
        let left_out = match omission {
            Omission::Nothing if facts.defs().is_empty() => "; no definitions",
            Omission::Nothing => "",
            Omission::Docs => "; docs left out to fit",
            Omission::Fields => "; docs and fields left out to fit",
        };
        format!(
            "{} ({}, {}{left_out})",
            info.path,
            info.language().unwrap_or("text"),
            counted(info.lines as usize, "line")
        )
    };
    let mut budget = call.budget();
    budget.spend(|text| say!(text, "{}", summary(Omission::Fields)));
    let heading = Heading::new(facts, budget.left() / 6);
    budget.spend(|text| heading.render(text));

    let rows =
        |omission| facts.def_ids().filter_map(|def| Signature::new(facts, def, depth, omission)).collect::<Vec<_>>();
    let fits = |&omission: &Omission| {
        let rows = rows(omission);
        let cost =
            Budget::cost(|text| with_previous(&rows).for_each(|(row, before)| Signature::render(text, row, before)));
        cost + super::tree::PAGE_MARK <= budget.left()
    };
    // If it takes pages anyway, they may as well be whole.
    let omission =
        [Omission::Nothing, Omission::Docs, Omission::Fields].into_iter().find(fits).unwrap_or(Omission::Docs);
    let rows = rows(omission);
    let (symbols, page) =
        call.page(&mut budget, rows.len(), usize::MAX, |index| rows[index].clone(), Signature::render);
    let heading = if call.is_first_page() { heading } else { Heading::default() };
    Output { summary: summary(omission), heading, symbols, page, ..Output::default() }
}

impl Heading {
    /// Each list gets at most `tokens`.
    fn new(facts: Facts<'_>, tokens: usize) -> Self {
        let within = |mut list: Vec<String>| {
            let mut budget = Budget::new(tokens);
            let kept = list.iter().take_while(|entry| budget.try_spend(|text| say!(text, "{entry}"))).count();
            if kept < list.len() {
                let more = format!("and {} more", list.len() - kept);
                list.splice(kept.., [more]);
            }
            list
        };
        let doc = Some(facts.doc()).filter(|doc| !doc.is_empty()).map(|doc| shorten(doc, 300).into());
        Self { doc, imports: within(rutter_analysis::imports(facts)), exports: within(rutter_analysis::exports(facts)) }
    }

    pub(super) fn render(&self, text: &mut Text) {
        self.doc.iter().for_each(|doc| text.quote(doc));
        for (label, list) in [("imports", &self.imports), ("exports", &self.exports)] {
            if !list.is_empty() {
                say!(text, "{label}: {}", list.join(", "));
            }
        }
    }
}

impl Signature {
    fn new(facts: Facts<'_>, id: DefId, most_depth: usize, omission: Omission) -> Option<Self> {
        let def = facts.def(id);
        let depth = facts.def_chain(id).count() - 1;
        let level = depth + usize::from(def.qualifier.get().is_some());
        let is_field = def.kind().is_data() && def.scope.get().is_none() && level > 0;
        let is_hidden =
            level >= most_depth || is_field && (omission == Omission::Fields || def.flags.contains(DefFlags::LOCAL));
        let (name, doc) = (facts.str(def.name), facts.str(def.doc));
        (!is_hidden).then(|| Self {
            name: name.into(),
            kind: def.kind().as_str(),
            start_line: def.start_line,
            end_line: def.end_line,
            depth,
            owner: def.qualifier.get().map(|owner| facts.str(owner).into()),
            signature: def.signature.get().map_or(name, |signature| facts.str(signature)).into(),
            doc: (omission == Omission::Nothing && !doc.is_empty()).then(|| first_sentence(doc).into()),
        })
    }

    pub(super) fn render(text: &mut Text, row: &Self, before: Option<&Self>) {
        let mut indent = row.depth;
        if let Some(owner) = &row.owner {
            if before.is_none_or(|before| before.owner != row.owner) {
                say!(text, "{:indent$}{owner}:", "");
            }
            indent += 1;
        }
        let doc = row.doc.as_ref().map(|doc| format!(" — {doc}")).unwrap_or_default();
        say!(text, "{:indent$}{} {}{doc}", "", Lines(row.start_line, row.end_line), row.signature);
    }
}
