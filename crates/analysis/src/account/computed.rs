//! Names that code puts together at run time, as `"visit_" + kind` does.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashSet;
use rutter_graph::{FileKind, Keepable};
use rutter_model::{DefId, DefRef, FileId, Ref};
use rutter_syntax::Names;

use super::library::Question;
use super::{Accounts, hooks_of, is_indexed_text};
use crate::family::{ancestors, is_type, owners};

/// Each has a start, an end, or both: a template, a sum of strings, or C's `##`.
static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r#"["'`.:\\](?<start>\w*)(?:[$#]?\{[^{}\n]*\}|%s|\$\w+)(?<end>\w*)["'`]"#,
        r#"["'`.](?<start>\w{2,})["'`](?:\s*\+|\s*\.[\s.$]|\.concat)|[+.]\s*["'](?<end>\w{3,})["']"#,
        r#"["'`](?<start>\w{2,}_)["'`]"#,
        r"\b(?<start>\w+)[ \t]*##[ \t]*(?:\w+[ \t]*##[ \t]*)?(?<end>\w+)",
    ]
    .map(|form| Regex::new(&format!("(?-u){}", form.replace("[^{}\\n]", "(?u:[^{}\\n])"))).expect("it is tested"))
});

/// How far back the start of a line is sought.
const LONGEST_COMMENT: usize = 200;

/// The starts and ends of names, in pairs. One of a pair may be empty.
#[derive(Default)]
pub(super) struct Patterns(FxHashSet<(String, String)>);

impl Keepable for Patterns {
    fn bytes(&self) -> usize {
        self.0.len() * 128
    }
}

/// Whether a file uses one of its language's means of reflection.
struct Reflects(bool);

impl Keepable for Reflects {
    fn bytes(&self) -> usize {
        0
    }
}

impl Patterns {
    fn add(&mut self, text: &str) {
        let is_comment = |at: usize| {
            let line = text[text.floor_char_boundary(at.saturating_sub(LONGEST_COMMENT))..at]
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .trim_start();
            ["//", "* ", "# "].iter().any(|mark| line.starts_with(mark)) && !line.starts_with("# define")
        };
        let all = FORMS.iter().flat_map(|form| form.captures_iter(text));
        for found in all.filter(|found| !is_comment(found.get_match().start())) {
            let [start, end] = ["start", "end"].map(|part| found.name(part).map_or("", |it| it.as_str()));
            // Which side of `##` is the macro's parameter does not show.
            let pairs = if found[0].contains("##") { [(start, ""), ("", end)] } else { [(start, end); 2] };
            let is_telling =
                |(start, end): &(&str, &str)| start.trim_matches('_').len() + end.trim_matches('_').len() > 1;
            self.0.extend(pairs.into_iter().filter(is_telling).map(|(start, end)| (start.into(), end.into())));
        }
    }

    /// The pattern that `name` fits, where the part that is filled in is one or more of its words.
    fn fit(&self, name: &str) -> Option<String> {
        let is_edge =
            |&at: &usize| name[..at].ends_with('_') || name[at..].starts_with(|c: char| c == '_' || c.is_uppercase());
        let edges = || name.char_indices().map(|(at, _)| at).skip(1).filter(is_edge);
        let starts = [0].into_iter().chain(edges());
        let mut pairs = starts
            .flat_map(|start| edges().chain([name.len()]).filter(move |&end| end > start).map(move |end| (start, end)));
        let is_known = |&(start, end): &(usize, usize)| self.0.contains(&(name[..start].into(), name[end..].into()));
        pairs.find(is_known).map(|(start, end)| format!("{}…{}", &name[..start], &name[end..]))
    }
}

impl Accounts<'_> {
    /// A pattern that its name fits: in its own file, in those of its type's bases and users, or beside any reflection.
    pub(super) fn computed_as(&self, symbol: DefRef) -> Option<String> {
        /// Longer ones are generated, and trying their parts costs the square.
        const LONGEST_NAME: usize = 128;
        const MOST_USERS: usize = 200;
        let view = self.view;
        let (name, family) = (view.name(symbol), view.facts(symbol.file).family());
        if name.len() > LONGEST_NAME {
            return None;
        }
        let mut holders = owners(view, symbol);
        let bases: Vec<FileId> = holders.iter().flat_map(|&it| ancestors(view, it)).map(|it| it.symbol.file).collect();
        if holders.is_empty() {
            holders.push(DefRef { def: DefId::NONE, ..symbol });
        }
        let users = holders.iter().flat_map(|&it| view.each_reference(it).take(MOST_USERS)).map(|site| site.file);
        let mut seen = FxHashSet::default();
        let mut near = [symbol.file].into_iter().chain(bases).chain(users).filter(|&file| seen.insert(file));
        let in_file = |file| self.patterns.get(file, || self.patterns_of(file)).fit(name);
        near.find_map(in_file).or_else(|| {
            let reflect = || {
                let words = Vec::from_iter(rutter_syntax::hooks(family).reflection.iter());
                let mut files = self.files_with(&words);
                files.retain(|&file| {
                    let facts = view.facts(file);
                    let is_reflection = |it: Ref| words.contains(&facts.str(it.name).trim_end_matches('?'));
                    view.kind(file) == FileKind::Source
                        && !view.is_test(file)
                        && facts.family() == family
                        && view.kept_for_file(file, || Reflects(facts.refs().iter().any(is_reflection))).0
                });
                let each: Vec<_> = files.into_par_iter().panic_fuse().map(|file| self.patterns_of(file)).collect();
                Patterns(each.iter().flat_map(|it| it.0.iter().cloned()).collect()).into()
            };
            self.reflected.get(family, reflect).fit(name)
        })
    }

    fn patterns_of(&self, file: FileId) -> Arc<Patterns> {
        let text = (self.read)(file).unwrap_or_default();
        let make = || {
            let mut patterns = Patterns::default();
            patterns.add(&text);
            patterns
        };
        if is_indexed_text(self.view, file, &text) { self.view.kept_for_file(file, make) } else { make().into() }
    }

    /// Whether a type or a file looks up its own definitions by a value, of which no part is written.
    pub(super) fn looks_up_itself(&self, holder: DefRef) -> bool {
        self.owners.get((holder, Question::LooksUp), || {
            let view = self.view;
            let (hooks, text) = (hooks_of(view, holder.file), (self.read)(holder.file));
            let text = text.unwrap_or_default();
            if !is_type(view, holder) {
                return has_open_lookup(&text, hooks.file_lookups);
            }
            let def = view.def(holder);
            has_open_lookup(text.get(def.start as usize..def.end as usize).unwrap_or_default(), hooks.member_lookups)
        })
    }
}

fn has_open_lookup(text: &str, lookups: Names) -> bool {
    let is_open = |(at, lookup): (usize, &str)| {
        let key = text[at + lookup.len()..].split([')', ']', ',', '\n']).next().unwrap_or_default();
        !key.contains(['"', '\'', '`', ':'])
    };
    lookups.iter().any(|lookup| text.match_indices(lookup).any(is_open))
}
