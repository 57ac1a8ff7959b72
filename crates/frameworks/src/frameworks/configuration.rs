//! The settings of Spring Boot and of .NET: a read is a use of that key in each of its module's files of settings.

use rutter_model::{Expr, LanguageId, Role, Shared};

use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, Site, Term};
use crate::shared_names::Right;
use crate::writer::Writer;

const SECTIONS: &[&str] = &["GetSection", "GetRequiredSection"];

pub(super) static SPRING: Framework = Framework {
    words: &["springframework"],
    paths: Some(|path| is_named(path, "application", &[".properties", ".yml", ".yaml"]) && path.contains("resources/")),
    announce: Some(|reader, out| announce(reader, out, spring_reads)),
    derive,
    ..Framework::new("Spring Boot", LanguageId::Java)
};

pub(super) static DOTNET: Framework = Framework {
    words: &["Configuration", "IConfiguration"],
    paths: Some(|path| is_named(path, "appsettings", &[".json"])),
    announce: Some(|reader, out| announce(reader, out, dotnet_reads)),
    derive,
    ..Framework::new(".NET", LanguageId::CSharp)
};

type Read = (Site, String);

fn is_named(path: &str, start: &str, endings: &[&str]) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with(start) && endings.iter().any(|it| name.ends_with(it)))
}

/// Both ignore case, and Spring dashes too.
fn topic(key: &str) -> String {
    format!("setting {}", key.to_lowercase().replace(':', ".").replace('-', ""))
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements, reads: fn(&mut Reader<'_, '_>) -> Vec<Read>) {
    let home = reader.home();
    if !matches!(home.family_id(), LanguageId::Java | LanguageId::CSharp) {
        return home
            .def_ids()
            .for_each(|id| out.add(&topic(&home.qualified_name(id)), Announcement::of(reader.own(id))));
    }
    let reads = reads(reader);
    reads.iter().for_each(|(_, key)| out.claim(reader, Shared::Setting(key), Right::Mention));
    out.keep(reads);
}

/// The folder whose code a file of settings serves.
fn module(settings: &str) -> &str {
    let folder = settings.trim_end_matches(|c| c != '/');
    folder.rsplit_once("resources/").map_or(folder, |(sources, _)| sources.strip_suffix("main/").unwrap_or(sources))
}

fn derive(writer: &mut Writer<'_, '_>) {
    let path = writer.home().path();
    for (site, key) in writer.kept::<Vec<Read>>().into_iter().flatten() {
        let mut entries = Vec::from_iter(writer.announced(&topic(key)).into_iter().filter_map(|it| it.symbol));
        // A library reads the settings of whichever application uses it.
        if entries.iter().any(|entry| path.starts_with(module(&entry.file))) {
            entries.retain(|entry| path.starts_with(module(&entry.file)));
        }
        if entries.is_empty() {
            writer.declare(Shared::Setting(key), site.line, key);
            writer.reads(*site, Shared::Setting(key));
        }
        for entry in entries {
            let target = writer.link(entry);
            writer.refer(*site, Role::Value, key, target);
        }
    }
}

/// `${key:default}` in any of Spring's annotations, and what its `Environment` is asked for.
fn spring_reads(reader: &mut Reader<'_, '_>) -> Vec<Read> {
    let mut reads = Vec::new();
    for row in reader.home().decorators() {
        let (annotation, site) = (reader.term(row.expr), Site { line: row.line, column: 0, within: row.def });
        for argument in annotation.arguments() {
            // Kotlin's `\$` stands before the same brace.
            let texts = reader.strings(argument);
            let keys =
                texts.iter().flat_map(|text| text.split("${").skip(1)).filter_map(|rest| rest.split([':', '}']).next());
            reads.extend(
                keys.filter(|_| reader.is(annotation, &["org.springframework.*"])).map(|key| (site, key.to_owned())),
            );
        }
    }
    for call in reader.calls(&["getProperty", "getRequiredProperty"]) {
        let key = call.term.positional().first().and_then(|&key| reader.string(key));
        reads.extend(
            key.filter(|_| reader.is(call.term, &["org.springframework.core.env.*"])).map(|key| (call.site, key)),
        );
    }
    reads.retain(|(_, key)| !key.is_empty());
    reads
}

fn dotnet_reads(reader: &mut Reader<'_, '_>) -> Vec<Read> {
    let (home, mut reads) = (reader.home(), Vec::new());
    for call in reader.calls(&[SECTIONS, &["GetValue", "GetConnectionString"]].concat()) {
        let within = if call.name == "GetConnectionString" { "ConnectionStrings:" } else { "" };
        let key = call.term.receiver().zip(call.term.positional().first().copied());
        reads
            .extend(key.and_then(|(section, key)| whole_key(reader, section, within, key)).map(|key| (call.site, key)));
    }
    for reference in home.refs().iter().filter(|it| home.str(it.name) == "this[]") {
        let index = reader.term(reference.expr);
        let key = index.receiver().zip(index.positional().first().copied());
        reads.extend(
            key.and_then(|(section, key)| whole_key(reader, section, "", key)).map(|key| (reference.into(), key)),
        );
    }
    reads
}

/// A key with those of the sections above it.
fn whole_key<'a>(reader: &mut Reader<'_, 'a>, mut section: Term<'a>, within: &str, key: Term<'a>) -> Option<String> {
    const DEEPEST: usize = 8;
    let mut whole = format!("{within}{}", reader.string(key)?);
    for _ in 0..DEEPEST {
        let made = reader.follow(section);
        if !matches!(made.expr(), Expr::Call { .. }) || !SECTIONS.contains(&made.name()) {
            let types = reader.types(section.file, section.id);
            let is = |name: &str| types.iter().any(|ty| ty.path == name);
            return (is("IConfiguration") && !is("IConfigurationSection")).then_some(whole);
        }
        whole = format!("{}:{whole}", reader.string(*made.positional().first()?)?);
        section = made.receiver()?;
    }
    None
}
