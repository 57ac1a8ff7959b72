//! Spring's beans: components by their interfaces, and `@Bean` methods by what they give.

use rutter_model::{DefFlags, Expr, Kind, LanguageId};
use rutter_resolve::Symbol;

use super::{Need, add_calls, is_test, register, type_key};
use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader};
use crate::writer::Writer;

const COMPONENTS: &[&str] = &["Component", "Service", "Repository", "Controller", "RestController", "Configuration"];

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["springframework"],
    announce: Some(announce),
    derive,
    ..Framework::new("Spring", LanguageId::Java)
};

fn marked<'a>(reader: &mut Reader<'_, 'a>, names: &[&str]) -> Vec<Symbol<'a>> {
    let mut annotations: Vec<Call<'a>> = reader.decorated(names);
    annotations.retain(|it| reader.is(it.term, &["org.springframework.*"]));
    annotations.iter().map(|it| reader.own(it.site.within)).collect()
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if is_test(reader.home().path()) {
        return;
    }
    for class in marked(reader, COMPONENTS) {
        reader
            .ancestors(class)
            .into_iter()
            .filter_map(|ty| ty.symbol)
            .for_each(|service| register(out, service, class));
    }
    for method in marked(reader, &["Bean"]) {
        let result = reader.result(method);
        let result = reader.term(result);
        if let Some(key) = type_key(reader, result) {
            out.add(&topic(reader, &key), Announcement::of(method));
        }
    }
}

/// Each module is taken for an application of its own.
fn topic(reader: &Reader<'_, '_>, key: &str) -> String {
    let module = reader.home().path().split_once("src/").map_or("", |(module, _)| module);
    format!("Spring bean {module} {key}")
}

fn derive(writer: &mut Writer<'_, '_>) {
    let components = marked(writer, COMPONENTS);
    let mut askers = marked(writer, &["Bean", "Autowired"]);
    for &class in &components {
        let members = writer.members(class);
        let constructors =
            Vec::from_iter(members.iter().filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Constructor)));
        // Lombok writes a constructor for the final fields.
        let is_written = writer.annotations(class).iter().any(|it| it.name().ends_with("ArgsConstructor"));
        match constructors[..] {
            [&only] => askers.push(only),
            [] if is_written => askers.extend(
                members
                    .iter()
                    .filter(|it| it.has(DefFlags::READONLY) && !it.has(DefFlags::OPTIONAL | DefFlags::STATIC)),
            ),
            [] => askers.push(class),
            _ => {}
        }
    }
    askers.sort_by_key(|it| it.def);
    askers.dedup();
    for asker in askers {
        for need in Need::of(writer, asker) {
            let is_chosen = need.annotations.iter().any(|it| matches!(it.name(), "Qualifier" | "Value"));
            let Some(key) =
                type_key(writer, need.value).filter(|_| !is_chosen && matches!(need.value.expr(), Expr::Of(_)))
            else {
                continue;
            };
            let topic = topic(writer, &key);
            if let [Announcement { symbol: Some(only), .. }] = &writer.announced(&topic)[..] {
                writer.runs(need.site(), only.clone());
            }
        }
    }
    add_calls(writer, |_, class| components.contains(&class));
}
