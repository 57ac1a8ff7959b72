//! `go.mod` and `go.work`.

use rutter_graph::View;
use rutter_model::{FileId, LanguageId};

use crate::manifest::{Declared, Ecosystem, Requirement};

pub(super) static MODULES: Ecosystem = Ecosystem {
    names: &["go"],
    is_manifest: |_, name| matches!(name, "go.mod" | "go.work"),
    read: |_, _, text| read(text),
    is_imported,
    ..Ecosystem::PLAIN
};

fn read(text: &str) -> Declared {
    let (mut block, mut required, mut replaced) = (None, Vec::new(), Vec::new());
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or(line);
        let words = Vec::from_iter(block.into_iter().chain(code.split_whitespace().map(|it| it.trim_matches('"'))));
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["require", module, ..] => required.push(Requirement::named(module)),
            ["use", folder] => required.push(Requirement::at(folder)),
            ["replace", module, "=>", by, ..] | ["replace", module, _, "=>", by, ..] => {
                let is_folder = by.starts_with('.') || std::path::Path::new(by).is_absolute();
                let by = if is_folder { Requirement::named(module).or_at(Some(by)) } else { Requirement::named(by) };
                replaced.push(Requirement { alias: Some(module.into()), ..by });
            }
            _ => {}
        }
    }
    required.retain(|it| replaced.iter().all(|by| by.alias.as_ref() != Some(&it.name)));
    required.into_iter().chain(replaced).collect()
}

/// A `go.work` above both roots lets one import the other with no `require`. A module's path is no other's.
fn is_imported(view: &View, module: &str) -> bool {
    let Some(word) = module.split(|c: char| !c.is_alphanumeric()).max_by_key(|word| word.len()) else { return false };
    let is_in_it = |text: &str| text.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let imports = |file: FileId| {
        let facts = view.facts(file);
        let is_import =
            |expr| matches!(expr, rutter_model::Expr::Module { specifier, .. } if is_in_it(facts.str(specifier)));
        facts.language_id() == LanguageId::Go && facts.strings().any(is_in_it) && facts.exprs().any(is_import)
    };
    module.contains('.') && rutter_search::files_with_word(view, word).into_iter().any(imports)
}
