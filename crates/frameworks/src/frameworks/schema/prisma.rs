//! Prisma's schema: the table of each model, and the column of each field.

use rutter_model::{DefId, Kind};

use crate::announce::{Announcement, Announcements};
use crate::frameworks::javascript::prisma::{field_global, topic};
use crate::reader::Reader;
use crate::tables::{Source, Step};
use crate::writer::Writer;

const SCALARS: &[&str] = &["String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Json", "Bytes"];

/// The fields of all models, each by its global name.
struct Fields(Vec<(String, DefId)>);

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (home, mut steps, mut fields) = (reader.home(), Vec::new(), Vec::new());
    let signature = |id: DefId| home.str(home.def(id).signature);
    let is_model = |name: &str| home.defs_named(name).any(|id| signature(id).starts_with("model "));
    for model in home.def_ids().filter(|&id| home.def(id).kind() == Kind::Struct && signature(id).starts_with("model "))
    {
        let members = home.def_ids().skip(model.index() + 1).take_while(|&id| home.def(id).parent == model);
        let (members, name) = (Vec::from_iter(members), home.str(home.def(model).name));
        let table = members.iter().find_map(|&id| mapped(signature(id), "@@map(")).unwrap_or(name);
        steps.push(Step::add(table, "", "", home.def(model).line));
        fields.push((field_global(name, ""), model));
        let mut texts = vec![table.to_owned()];
        for id in members.into_iter().filter(|&id| home.def(id).kind() == Kind::Field) {
            let (field, written) = (home.str(home.def(id).name), signature(id).split(' ').nth(1).unwrap_or_default());
            let ty = written.trim_end_matches(['[', ']', '?']);
            let is_list = written.ends_with(']') && home.defs_named(ty).next().is_none();
            let is_relation =
                !SCALARS.contains(&ty) && (is_model(ty) || is_list || signature(id).contains("@relation"));
            let column = if is_relation { "" } else { mapped(signature(id), "@map(").unwrap_or(field) };
            steps.extend((!is_relation).then(|| Step::add(table, column, ty, home.def(id).line)));
            texts.extend([field, column, ty].map(str::to_owned));
            fields.push((field_global(name, field), id));
        }
        out.add(&topic(name), Announcement { symbol: None, texts });
    }
    out.alter(reader, Source::Listing, steps);
    out.keep(Fields(fields));
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for (global, def) in writer.kept::<Fields>().into_iter().flat_map(|fields| &fields.0) {
        writer.publish(global, *def);
    }
}

fn mapped<'s>(signature: &'s str, attribute: &str) -> Option<&'s str> {
    signature.split_once(attribute)?.1.split('"').nth(1)
}
