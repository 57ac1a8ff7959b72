//! A library's symbol as an answer gives it.

use rustc_hash::FxHashSet;
use rutter_graph::Site;
use rutter_locate::Symbol;
use rutter_model::{DefFlags, DefRef, Facts};
use rutter_resolve::Installed;
use rutter_workspace::guard::masking::quotable;
use rutter_workspace::text::{Budget, Text, counted, first_sentence, say, shorten, some};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Area, Found, Installation};

const LONGEST_SIGNATURE: usize = 2000;
const MOST_OVERLOADS: usize = 8;
/// The uses that a result lists. code_trace of the symbol pages through all.
const MOST_USES: usize = 20;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(in crate::code) struct Declared {
    #[serde(flatten)]
    pub(in crate::code) symbol: Symbol,
    package: String,
    /// The one that is installed.
    version: String,
    /// One for each overload. None if its declaration was not found.
    signatures: Vec<String>,
    doc: Option<String>,
    /// The signatures of a type's own members.
    members: Vec<String>,
    members_total: usize,
    /// The project's first uses of it.
    uses: Vec<Use>,
    uses_total: usize,
    /// Uses of its name that nothing explains.
    possible_total: usize,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Use {
    file: String,
    line: u32,
}

impl Installation<'_, '_> {
    /// `group` is a symbol's overloads.
    pub(in crate::code) fn declared(&self, group: &[DefRef]) -> Declared {
        let (first, package) = (group[0], self.libraries.package(group[0].file));
        let (facts, file) = (self.libraries.facts(first.file), self.libraries.shown_path(first.file));
        let defs = || group.iter().filter_map(|it| Some(facts.def(it.def.get()?)));
        // Where there are signatures for the callers, that of the body is not for them.
        let has_declarations = defs().any(|def| def.flags.contains(DefFlags::DECLARATION));
        let shown = defs()
            .filter(|def| def.flags.contains(DefFlags::DECLARATION) || !has_declarations || !def.kind().is_callable());
        let mut signatures: Vec<String> = shown.map(|def| self.signature(first, facts, def)).collect();
        signatures.dedup();
        let (qualified_name, def) = (self.qualified_name(first), defs().next());
        let name = def.map_or(qualified_name.clone(), |def| facts.str(def.name).into());
        let (kind, line) = def.map_or((Symbol::FILE, 1), |def| (def.kind().as_str(), def.line));
        let doc = defs().map(|def| facts.str(def.doc)).find(|doc| !doc.is_empty()).map(str::to_owned);
        Declared { signatures, doc, ..Declared::new(Symbol { name, qualified_name, kind, file, line }, package) }
    }

    /// Facts keep only the start of a long one, and what a function takes is what is asked.
    fn signature(&self, symbol: DefRef, facts: Facts<'_>, def: rutter_model::Def) -> String {
        let kept = facts.str(def.signature.get().unwrap_or(def.name));
        let whole = || {
            let text = self.libraries.text(symbol.file).filter(|_| kept.ends_with('…') && def.kind().is_callable())?;
            let text = quotable(self.call, &self.libraries.shown_path(symbol.file), text);
            let (mut depth, mut has_closed) = (0i32, false);
            let lines = text.lines().take(def.end_line as usize).skip(def.line as usize - 1).map(str::trim);
            let code =
                lines.filter(|line| !["#", "//", "/*", "*\u{20}", "*/"].iter().any(|mark| line.starts_with(mark)));
            let header = code.take_while(|line| {
                depth += line.matches('(').count() as i32 - line.matches(')').count() as i32;
                !std::mem::replace(&mut has_closed, depth <= 0 && line.contains(')'))
            });
            Some(
                shorten(header.collect::<Vec<_>>().join(" ").trim_end_matches([' ', '{', ':', ';']), LONGEST_SIGNATURE)
                    .into(),
            )
        };
        whole().unwrap_or_else(|| kept.into())
    }

    /// With its members and the project's uses of it.
    pub(in crate::code) fn described(&self, group: &[DefRef], typed: &str) -> Declared {
        let uses = self.uses(group, typed);
        let brief = |(_, member): (String, DefRef)| {
            let facts = self.libraries.facts(member.file);
            Some(facts.def(member.def.get()?)).map(|def| facts.str(def.signature.get().unwrap_or(def.name)).to_owned())
        };
        let members: Vec<String> = self.members(group).into_iter().filter_map(brief).collect();
        let declared = Declared {
            members_total: members.len(),
            members,
            possible_total: uses.possible.len(),
            ..self.declared(group)
        };
        self.with_uses(declared, &uses.proven)
    }

    fn with_uses(&self, declared: Declared, sites: &[Site]) -> Declared {
        let place = |site: &Site| Use { file: self.view.path(site.file).into(), line: self.view.reference(*site).line };
        Declared { uses: sites.iter().take(MOST_USES).map(place).collect(), uses_total: sites.len(), ..declared }
    }

    /// What the project uses of an area, and the line that sums that up.
    pub(in crate::code) fn usage(&self, area: &Area, is_wanted: impl Fn(Site) -> bool) -> (String, Vec<Declared>) {
        let mut used = self.used_in(area);
        used.iter_mut().for_each(|(_, sites)| sites.retain(|&site| is_wanted(site)));
        used.retain(|(_, sites)| !sites.is_empty());
        let row = |(what, sites): &(Result<DefRef, String>, Vec<Site>)| {
            let undeclared = |path: &String| {
                let name = path.rsplit('.').next().unwrap_or(path).into();
                Declared::new(
                    Symbol { name, qualified_name: path.clone(), kind: "external", file: String::new(), line: 0 },
                    &area.package,
                )
            };
            self.with_uses(
                what.as_ref().map_or_else(undeclared, |&symbol| self.declared(&self.overloads(symbol))),
                sites,
            )
        };
        let sites = counted(used.iter().map(|(_, sites)| sites.len()).sum(), "proven use");
        (format!("{sites} of {}", counted(used.len(), "symbol")), used.iter().map(row).collect())
    }

    /// What an area or a symbol offers, and the line that says what that is. What the project uses comes first.
    pub(in crate::code) fn outline(&self, found: &Found) -> (String, Vec<Declared>) {
        let (package, offered) = self.offered(found);
        let (name, (usage, mut rows)) = match found {
            Found::Area(area) => (area.name.clone(), self.usage(area, |_| true)),
            Found::Symbols(groups) => {
                let own = groups.iter().map(|group| self.declared(group)).collect();
                (self.qualified_name(groups[0][0]), (counted(offered.len(), "member"), own))
            }
        };
        let mut listed: FxHashSet<_> =
            rows.iter().map(|row| (row.symbol.file.clone(), row.symbol.qualified_name.clone())).collect();
        let is_new =
            |symbol: &DefRef| listed.insert((self.libraries.shown_path(symbol.file), self.qualified_name(*symbol)));
        let others = offered.into_iter().map(|(_, symbol)| symbol).filter(is_new);
        rows.extend(others.map(|symbol| self.declared(&self.overloads(symbol))));
        (format!("{name}, in {package}: {usage}"), rows)
    }
}

impl Declared {
    fn new(symbol: Symbol, package: &rutter_libraries::Package) -> Self {
        let (signatures, doc, members, members_total, uses, uses_total, possible_total) = Default::default();
        let (package, version) = (package.name.clone(), package.version.clone());
        Self { symbol, package, version, signatures, doc, members, members_total, uses, uses_total, possible_total }
    }

    /// `requests 2.32.3`
    pub(in crate::code) fn package(&self) -> String {
        [&*self.package, &self.version].join(" ").trim_end().into()
    }

    /// Leaves out members, the last first, until it fits. False if it does not fit without them.
    pub(in crate::code) fn fit(&mut self, budget: &mut Budget) -> bool {
        while !budget.try_spend(|text| self.render(text)) {
            if self.members.is_empty() {
                return false;
            }
            self.members.truncate(self.members.len() * 3 / 4);
        }
        true
    }

    /// Its signatures and its doc.
    pub(in crate::code) fn render_header(&self, text: &mut Text) {
        self.signatures.iter().take(MOST_OVERLOADS).for_each(|signature| say!(text, " {signature}"));
        if let more @ 1.. = self.signatures.len().saturating_sub(MOST_OVERLOADS) {
            say!(text, " and {}", counted(more, "more overload"));
        }
        self.doc.iter().for_each(|doc| text.quote(doc));
    }

    pub(in crate::code) fn render(&self, text: &mut Text) {
        say!(text, "## {} {}, in {}", self.symbol.kind, self.symbol, self.package());
        self.render_header(text);
        self.members.iter().for_each(|member| say!(text, "  {member}"));
        if self.members.len() < self.members_total {
            say!(text, "  [{} of {} members; code_outline lists all]", self.members.len(), self.members_total);
        }
        let possible = if self.possible_total > 0 {
            format!("; {} possible, which code_trace lists", self.possible_total)
        } else {
            String::new()
        };
        match self.uses_total {
            0 => say!(text, "no proven uses{possible}"),
            total => say!(text, "{}: {}{possible}", counted(total, "use"), self.places(6)),
        }
    }

    /// One line of a list.
    pub(in crate::code) fn render_row(text: &mut Text, row: &Self, _before: Option<&Self>) {
        let Symbol { name, qualified_name, .. } = &row.symbol;
        let owner = qualified_name.strip_suffix(name).unwrap_or_default().trim_end_matches('.');
        let head = match (row.signatures.first(), owner) {
            (None, _) if row.symbol.file.is_empty() => format!("{qualified_name} (no declaration found)"),
            (None, _) => format!("{} {qualified_name}", row.symbol.kind),
            (Some(signature), "") => shorten(signature, 200).into(),
            (Some(signature), _) => format!("{owner}: {}", shorten(signature, 200)),
        };
        let overloads =
            if row.signatures.len() > 1 { format!(" [{} overloads]", row.signatures.len()) } else { String::new() };
        let rest = match (row.uses_total, &row.doc) {
            (0, None) => String::new(),
            (0, Some(doc)) => format!(" — {}", first_sentence(doc)),
            (total, _) => format!(" — {}: {}", counted(total, "use"), row.places(2)),
        };
        say!(text, "{head}{overloads}{rest}");
    }

    /// `a.py:3,9, b.py:4 and 2 more`
    fn places(&self, most_files: usize) -> String {
        let files: Vec<&[Use]> = self.uses.chunk_by(|a, b| a.file == b.file).take(most_files).collect();
        let in_file = |uses: &&[Use]| {
            let mut lines: Vec<String> = uses.iter().map(|it| it.line.to_string()).collect();
            lines.dedup();
            format!("{}:{}", uses[0].file, lines.join(","))
        };
        match self.uses_total - files.iter().map(|uses| uses.len()).sum::<usize>() {
            0 => some(files.iter().map(in_file), most_files),
            more => format!("{} and {more} more", some(files.iter().map(in_file), most_files)),
        }
    }
}
