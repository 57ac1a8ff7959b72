//! Django's migrations. Its models say what the tables are, so these matter only where they are ahead of the models.

use rutter_model::{Alteration, CompoundKind, DefId, LanguageId, Verb};
use rutter_resolve::Symbol;

use super::Steps;
use crate::frameworks::python::{string_argument, string_attribute, string_keyword};
use crate::reader::{Reader, Term};

const OPERATIONS: &[&str] = &["CreateModel", "DeleteModel", "RenameModel", "AddField", "RemoveField", "RenameField"];

/// None if the home file is no migration of Django's.
pub(super) fn steps(reader: &mut Reader<'_, '_>) -> Option<Steps> {
    let home = reader.home();
    let (folder, _) = home.path().rsplit_once("/migrations/").filter(|_| home.family_id() == LanguageId::Python)?;
    home.strings().find(|text| text.starts_with("django.db"))?;
    let mut steps = Steps::new();
    for call in reader.calls(OPERATIONS) {
        let names: &[&str] = match call.name {
            "RenameModel" => &["old_name", "new_name"],
            "RenameField" => &["model_name", "old_name", "new_name"],
            "AddField" | "RemoveField" => &["model_name", "name"],
            _ => &["name"],
        };
        let given = names.iter().enumerate().map(|(at, name)| string_argument(reader, call.term, at, name));
        let Some(given) =
            given.collect::<Option<Vec<_>>>().filter(|_| reader.is(call.term, &["django.db.migrations.*"]))
        else {
            continue;
        };
        let name = table(reader, folder, &given[0]);
        let mut step =
            |verb, column: &str, detail: &str| steps.push((call.site, Alteration::new(verb, &name, column, detail)));
        match (call.name, &given[1..]) {
            ("CreateModel", _) => {
                step(Verb::Add, "", "");
                let fields = reader.argument(call.term, 1, "fields").map(|fields| reader.items(fields));
                for pair in fields.into_iter().flatten().filter_map(|pair| pair.parts(CompoundKind::List)) {
                    let [name, field] = pair[..] else { continue };
                    let Some(name) = reader.string(name) else { continue };
                    column(reader, &name, field).into_iter().for_each(|name| step(Verb::Add, &name, field.name()));
                }
            }
            ("DeleteModel", _) => step(Verb::Drop, "", ""),
            ("RenameModel", [new]) => step(Verb::Rename, "", &table(reader, folder, new)),
            ("AddField", [name]) => {
                let Some(field) = reader.argument(call.term, 2, "field") else { continue };
                column(reader, name, field).into_iter().for_each(|name| step(Verb::Add, &name, field.name()));
            }
            ("RemoveField", [name]) => step(Verb::Drop, name, &format!("{name}_id")),
            ("RenameField", [old, new]) => {
                step(Verb::Drop, old, &format!("{old}_id"));
                // Nothing here says whether it is a relation.
                [new.clone(), format!("{new}_id")].iter().for_each(|new| step(Verb::Add, new, ""));
            }
            _ => {}
        }
    }
    Some(steps)
}

fn column<'a>(reader: &mut Reader<'_, 'a>, name: &str, field: Term<'a>) -> Option<String> {
    let suffix = if matches!(field.name(), "ForeignKey" | "OneToOneField") { "_id" } else { "" };
    let given = string_keyword(reader, field, "db_column");
    (field.name() != "ManyToManyField").then(|| given.unwrap_or_else(|| format!("{name}{suffix}")))
}

/// That of a model of the application in `folder`.
fn table(reader: &mut Reader<'_, '_>, folder: &str, model: &str) -> String {
    let models =
        reader.file(&format!("{folder}/models.py")).map(|file| reader.members(Symbol { file, def: DefId::NONE }));
    let class = models.into_iter().flatten().find(|class| class.name().text.eq_ignore_ascii_case(model));
    let meta = class.and_then(|class| reader.member(class, "Meta"));
    let given = meta.and_then(|meta| string_attribute(reader, meta, "db_table"));
    given.unwrap_or_else(|| format!("{}_{}", folder.rsplit('/').next().unwrap_or(folder), model.to_lowercase()))
}
