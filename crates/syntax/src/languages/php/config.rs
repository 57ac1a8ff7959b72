//! Files that return an array of settings or of translations, as Laravel's do. Their keys are definitions.

use super::{repair, signs, visit};
use crate::builder::{Builder, Entry, Spanned};
use crate::languages::translations::is_english;
use crate::tree::Node;
use crate::{Language, Level};

const MOST_DEPTH: usize = 32;

pub(crate) static CONFIG: Language = Language::new("phpconfig", || tree_sitter_php::LANGUAGE_PHP.into(), visit)
    .level(Level::Types)
    .family("php")
    .lexicon(super::LEXICON)
    .error_signs(&signs::SIGNS)
    .repairs(repair::RULES)
    .claims(|path, text| {
        let is_config = || path.rsplit('/').nth(1).is_some_and(|folder| folder.eq_ignore_ascii_case("config"));
        path.ends_with(".php")
            && (is_config() || is_english(path))
            && ["\nreturn [", "\nreturn array", "<?php return "].iter().any(|start| text.contains(start))
    });

pub(super) fn keys<'t>(b: &mut Builder<'t>, file: Node<'t>) {
    if b.language() == CONFIG.name {
        b.entries(&entries(file.child("return_statement").first(), 0), "");
    }
}

fn entries(array: Node<'_>, depth: usize) -> Vec<Entry> {
    let items = array.children().filter(|_| array.is("array_creation_expression") && depth < MOST_DEPTH);
    let keyed = items.filter(|item| item.has("=>") && matches!(item.first().kind(), "string" | "encapsed_string"));
    let entry = |item: Node<'_>| Entry {
        name: crate::text::unquote(item.first().text()).into(),
        key: item.first().span(),
        end: item.end(),
        children: entries(item.last(), depth + 1),
    };
    keyed.map(entry).collect()
}
