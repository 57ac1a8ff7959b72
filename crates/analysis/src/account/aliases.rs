//! The names that a symbol goes by.

use std::collections::BTreeMap;

use rutter_graph::View;
use rutter_model::{BindingFlags, DefId, DefRef, FileId, Role, ScopeKind};

use super::hooks_of;
use super::tokens::{Found, Token, is_word_part};
use crate::uses::Use;

pub(super) struct Spelling<'v> {
    pub(super) name: &'v str,
    pub(super) is_alias: bool,
    /// The only files in which it can mean the symbol. None for all.
    pub(super) files: Option<Vec<FileId>>,
    /// The files that bind it as an alias, each with the line on which they import the symbol.
    bound_at: Vec<(FileId, u32)>,
}

impl Spelling<'_> {
    pub(super) fn is_bound_at(&self, file: FileId, found: &Found) -> bool {
        matches!(found.token, Token::Binding) && self.bound_at.contains(&(file, found.line))
    }
}

/// Its own name, and each alias that an import or a re-export gives it.
pub(super) fn spellings<'v>(view: &'v View, symbol: DefRef, proven: &[Use]) -> Vec<Spelling<'v>> {
    /// A shorter alias, such as `_`, means something else in every other file.
    const SHORTEST_SHARED: usize = 3;
    let own = match symbol.def {
        DefId::NONE => view.path(symbol.file).rsplit('/').next().unwrap_or_default(),
        _ if crate::stored::is_style(view, symbol) => &view.name(symbol)[1..],
        _ => view.name(symbol),
    };
    let anonymous = hooks_of(view, symbol.file).anonymous;
    let mut aliases: BTreeMap<&str, Spelling<'v>> = BTreeMap::new();
    let imports = proven.iter().filter(|it| it.role == Role::Import && it.via.is_none() && symbol.def != DefId::NONE);
    for file_imports in Vec::from_iter(imports).chunk_by(|a, b| a.site.file == b.site.file) {
        let file = file_imports[0].site.file;
        let facts = view.facts(file);
        let says_what_it_exports = facts.bindings().iter().any(|it| it.flags.contains(BindingFlags::EXPORTED));
        for binding in facts.bindings().iter().filter(|it| it.flags.contains(BindingFlags::ALIAS)) {
            let name = facts.str(binding.name);
            let mut references = file_imports.iter().map(|it| facts.reference(it.site.reference));
            let Some(import) = references.find(|it| it.expr == binding.value) else { continue };
            if name == own || anonymous.has(name) || !name.contains(is_word_part) {
                continue;
            }
            let is_offered = match says_what_it_exports {
                true => binding.flags.intersects(BindingFlags::EXPORTED | BindingFlags::EXPORT_ONLY),
                false => facts.scope(binding.scope).kind() != ScopeKind::Function,
            };
            let new = Spelling { name, is_alias: true, files: Some(Vec::new()), bound_at: Vec::new() };
            let alias = aliases.entry(name).or_insert(new);
            alias.bound_at.push((file, import.line));
            alias.files.take_if(|_| is_offered && name.len() >= SHORTEST_SHARED);
            alias.files.iter_mut().filter(|files| !files.contains(&file)).for_each(|files| files.push(file));
        }
    }
    let own =
        (!anonymous.has(own)).then_some(Spelling { name: own, is_alias: false, files: None, bound_at: Vec::new() });
    own.into_iter().chain(aliases.into_values()).collect()
}
