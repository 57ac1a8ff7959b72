//! The names in a query that are a library's. They get only the room that the project's own code leaves.

use rutter_graph::View;
use rutter_search::Question;
use rutter_workspace::text::{Budget, Text, say};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use crate::code::library::{self, Declared, Found};

const MOST_SOUGHT: usize = 8;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Named {
    /// The installed libraries' symbols that the query names.
    libraries: Vec<Declared>,
    /// For each package that it names, what the project uses of that.
    packages: Vec<Package>,
    #[serde(skip)]
    left_out: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Package {
    name: String,
    summary: String,
    used: Vec<Declared>,
    total: usize,
}

impl Merge for Named {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { libraries: list, packages: list, left_out: text_only })
    }
}

pub(super) struct Sought {
    pub(super) named: Named,
    /// The query without the words that can mean nothing else.
    pub(super) rest: String,
    /// Why a name was not found.
    pub(super) remarks: Vec<String>,
}

/// None if nothing is installed.
pub(super) fn in_query(call: &Call<'_>, view: &View, query: &str) -> Option<Sought> {
    library::with(call, view, |installed| {
        let words: Vec<&str> = query.split([' ', ',', '\n', '\t']).filter(|word| !word.is_empty()).collect();
        let is_qualified = |word: &str| word.trim_end_matches(['.', ':']).contains(['.', ':', '/', '#', '@']);
        let is_names_only =
            words.len() == 1 || words.iter().all(|it| is_qualified(it)) || Question::new(view, query).is_names_only;
        let is_foreign = |word: &&str| {
            (is_names_only || is_qualified(word))
                && rutter_search::named(view, word).is_empty()
                && view.file(word.split([':', '#']).next().unwrap_or(word)).is_none()
        };
        let mut sought = Sought { named: Named::default(), rest: query.into(), remarks: Vec::new() };
        let mut taken = Vec::new();
        for word in words.iter().copied().filter(is_foreign).take(MOST_SOUGHT) {
            // Such a word is as likely a topic of the project's.
            let is_plain = word.chars().all(char::is_lowercase);
            match installed.find(word.trim_end_matches(['.', '?', ':']), is_names_only) {
                Some(Found::Symbols(groups)) => {
                    sought
                        .named
                        .libraries
                        .extend(groups.iter().take(MOST_SOUGHT).map(|group| installed.described(group, word)));
                    taken.extend((!is_plain).then_some(word));
                }
                Some(Found::Area(area)) => {
                    let (usage, used) = installed.usage(&area, |_| true);
                    taken.extend((!is_plain || !used.is_empty()).then_some(word));
                    let summary = format!("in {}: {usage}", area.package);
                    sought.named.packages.push(Package { name: area.name, summary, total: used.len(), used });
                }
                None => sought.remarks.extend(is_names_only.then(|| installed.why_not(word)).flatten()),
            }
        }
        if is_names_only && !taken.is_empty() {
            sought.rest = words.into_iter().filter(|word| !taken.contains(word)).collect::<Vec<_>>().join(" ");
        }
        Some(sought)
    })
}

impl Named {
    pub(super) fn is_empty(&self) -> bool {
        self.libraries.is_empty() && self.packages.is_empty()
    }

    /// Each gets an equal share of what those before it have left.
    pub(super) fn fit(&mut self, mut budget: Budget) {
        const REMARK: usize = 40;
        budget = Budget::new(budget.left().saturating_sub(REMARK));
        let (mut waiting, left_out) = (self.libraries.len() + self.packages.len(), &mut self.left_out);
        let mut within_share = |fit: &mut dyn FnMut(&mut Budget) -> bool| {
            let whole = budget.left() / waiting;
            let mut share = Budget::new(whole);
            let fits = fit(&mut share);
            (budget, waiting) = (Budget::new(budget.left() - (whole - share.left())), waiting - 1);
            fits
        };
        self.libraries.retain_mut(|declared| {
            let fits = within_share(&mut |share| declared.fit(share));
            left_out.extend((!fits).then(|| declared.symbol.qualified_name.clone()));
            fits
        });
        for package in &mut self.packages {
            within_share(&mut |share| {
                let all = std::mem::take(&mut package.used);
                share.spend(|text| package.render(text));
                package.used = all
                    .into_iter()
                    .take_while(|row| share.try_spend(|text| Declared::render_row(text, row, None)))
                    .collect();
                true
            });
        }
    }

    pub(super) fn render(&self, text: &mut Text) {
        for declared in &self.libraries {
            text.blank();
            declared.render(text);
        }
        self.packages.iter().for_each(|package| package.render(text));
        if !self.left_out.is_empty() {
            say!(text, "No room for the libraries' {}; ask for them alone.", self.left_out.join(", "));
        }
    }
}

impl Package {
    fn render(&self, text: &mut Text) {
        text.blank();
        say!(text, "## {}, {}", self.name, self.summary);
        self.used.iter().for_each(|row| Declared::render_row(text, row, None));
        if self.used.len() < self.total {
            say!(text, "[{} of {}; code_outline path={:?} lists all]", self.used.len(), self.total, self.name);
        }
    }
}
