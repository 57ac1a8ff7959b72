//! Which language a file is in.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use rutter_model::LanguageId;

use crate::{ALL, Language, languages, text};

/// Detection with what a project says of its own files.
pub struct Detector {
    /// Each extension has its dot. The longest come first.
    mapped: Vec<(String, &'static Language)>,
}

impl Detector {
    /// Takes the settings' pairs of an extension and a language's name.
    pub fn new(extensions: &[(String, String)]) -> Self {
        let pair = |(extension, language): &(String, String)| {
            Some((format!(".{}", extension.trim_start_matches(['*', '.'])), language_named(language)?))
        };
        let mut mapped: Vec<_> = extensions.iter().filter_map(pair).collect();
        mapped.sort_by_key(|(extension, _)| std::cmp::Reverse(extension.len()));
        Self { mapped }
    }

    pub fn mapped(&self) -> &[(String, &'static Language)] {
        &self.mapped
    }

    /// The settings go before what `.gitattributes` has `declared`, and both before the file's own name.
    pub fn detect(&self, path: &str, text: &str, declared: Option<&str>) -> Option<&'static Language> {
        let mapped = self.mapped.iter().find(|(extension, _)| path.ends_with(extension)).map(|pair| pair.1);
        mapped.or_else(|| language_named(declared?)).or_else(|| detect(path, text))
    }
}

/// The language of a file, by its name, its extension or its `#!` line.
pub fn detect(path: &str, text: &str) -> Option<&'static Language> {
    static TABLES: [OnceLock<Table>; 2] = [OnceLock::new(), OnceLock::new()];
    let table = TABLES[usize::from(ALL.get().is_some())].get_or_init(Table::new);
    let name = path.rsplit('/').next().unwrap_or(path);
    let by_shebang = || {
        let interpreter = text::interpreter(text)?;
        all().find(|language| language.interpreters.contains(&interpreter))
    };
    let by_place = || table.claimants.iter().copied().find(|it| it.claims.is_some_and(|claims| claims(path, text)));
    table.by_name(name).or_else(by_place).or_else(|| table.by_extension(name, text)).or_else(by_shebang)
}

/// By its name or an alias, however that is capitalised and spaced, as in `C++` or `Emacs Lisp`.
pub fn language_named(name: &str) -> Option<&'static Language> {
    let name = name.to_ascii_lowercase().replace([' ', '-', '_'], "");
    languages().iter().copied().find(|language| language.name == name || language.aliases.contains(&&*name))
}

impl Language {
    pub fn id(&self) -> LanguageId {
        LanguageId::of(self.name)
    }

    /// The language that its family is named after, as Java is for Kotlin.
    pub fn family_id(&self) -> LanguageId {
        LanguageId::of(self.family)
    }
}

fn all() -> impl Iterator<Item = &'static Language> {
    languages::MANIFESTS.iter().chain(languages()).copied()
}

#[derive(Default)]
struct Table {
    /// What a name starts with, and what it ends with if there is a `*` between the two. The first that fits counts.
    names: Vec<(&'static str, Option<&'static str>, &'static Language)>,
    /// In lower case, with their dots.
    extensions: FxHashMap<String, Vec<&'static Language>>,
    claimants: Vec<&'static Language>,
}

impl Table {
    fn new() -> Self {
        let mut table = Self::default();
        for language in all() {
            table.claimants.extend(language.claims.map(|_| language));
            for &name in language.file_names {
                let (head, tail) = name.split_once('*').map_or((name, None), |(head, tail)| (head, Some(tail)));
                table.names.push((head, tail, language));
            }
            for extension in language.extensions {
                let claimants = table.extensions.entry(extension.to_ascii_lowercase()).or_default();
                claimants.push(language);
                claimants.dedup_by_key(|language| language.name);
            }
        }
        table
    }

    fn by_name(&self, name: &str) -> Option<&'static Language> {
        let fits = |head: &str, tail: Option<&str>| match tail {
            Some(tail) => name.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
            None => name == head,
        };
        self.names.iter().find(|(head, tail, _)| fits(head, *tail)).map(|&(.., language)| language)
    }

    fn by_extension(&self, name: &str, text: &str) -> Option<&'static Language> {
        let folded = name.to_ascii_lowercase();
        let claimants = folded.match_indices('.').find_map(|(dot, _)| self.extensions.get(&folded[dot..]))?;
        // Of the languages that share an extension, one that recognises the text goes first, then one that needs no sign.
        let rank = |language: &&Language| language.recognises.map_or(1, |test| if test(name, text) { 0 } else { 2 });
        let best = if let [only] = claimants[..] { only } else { claimants.iter().copied().rev().min_by_key(rank)? };
        best.only_if.is_none_or(|test| test(name, text)).then_some(best)
    }
}
