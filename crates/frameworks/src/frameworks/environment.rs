//! Environment variables, as each language reads them. One is defined where it is first given a default, or else first read.

use rutter_model::Expr;

use super::SERVICES;
use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::{Reader, Site, Term};
use crate::shared_names::{Right, Shared};
use crate::writer::Writer;

const WORDS: &[&str] = &["environ", "getenv", "Getenv", "LookupEnv", "env", "ENV", "GetEnvironmentVariable"];
const READER_NAMES: &[&str] =
    &["get", "getenv", "Getenv", "LookupEnv", "var", "var_os", "fetch", "env", "GetEnvironmentVariable"];
const READERS: &[&str] = &[
    "os.getenv",
    "os.environ.get",
    "os.Getenv",
    "os.LookupEnv",
    "std.env.var",
    "std.env.var_os",
    "System.getenv",
    "java.lang.System.getenv",
    "*Environment.GetEnvironmentVariable",
    "ENV.fetch",
    "getenv",
    "env",
];
/// Each is indexed by a name, or has it as a member.
const MAPS: &[&str] = &["os.environ", "process.env", "ENV"];

pub(super) static FRAMEWORK: Framework =
    Framework { words: WORDS, announce: Some(announce), derive, ..Framework::across("environment", SERVICES) };

struct Read {
    name: String,
    site: Site,
    has_default: bool,
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let mut reads = reads(reader);
    reads.sort_by_key(|read| (!read.has_default, read.site.line));
    for read in &reads {
        let right = if read.has_default { Right::Declaration } else { Right::Mention };
        out.claim(reader, Shared::Environment(&read.name), right);
    }
    out.keep(reads);
}

fn derive(writer: &mut Writer<'_, '_>) {
    for Read { name, site, .. } in writer.kept::<Vec<Read>>().into_iter().flatten() {
        // The default may be a secret, which only the line itself lets masking tell.
        writer.declare(Shared::Environment(name), site.line, name);
        writer.reads(*site, Shared::Environment(name));
    }
}

fn reads(reader: &mut Reader<'_, '_>) -> Vec<Read> {
    let (home, mut found) = (reader.home(), Vec::new());
    for call in reader.calls(READER_NAMES) {
        let is_near = call.name != "get" || call.term.receiver().is_some_and(|map| map.name() == "environ");
        let Some(&first) = call.term.positional().first().filter(|_| is_near) else { continue };
        if let Some(name) = reader.string(first).filter(|_| reader.is(call.term, READERS)) {
            found.push(Read { name, site: call.site, has_default: call.term.arguments().len() > 1 });
        }
    }
    let mut maps = Vec::new();
    for reference in home.refs().iter().filter(|it| ["environ", "env", "ENV"].contains(&home.str(it.name))) {
        if reader.is(reader.term(reference.expr), MAPS) {
            maps.push((reference.expr, Site::from(reference)));
        }
    }
    maps.sort_by_key(|map| map.0);
    for expr in home.exprs().take_while(|_| !maps.is_empty()) {
        let (Expr::Member { base, .. } | Expr::Index { base, .. }) = expr else { continue };
        let Ok(at) = maps.binary_search_by_key(&base, |map| map.0) else { continue };
        let name = match expr {
            Expr::Member { name, .. } => {
                Some(home.str(name).to_owned()).filter(|name| !name.contains(char::is_lowercase))
            }
            Expr::Index { args, .. } => home.list(args).only().and_then(|id| reader.string(Term { file: home, id })),
            _ => None,
        };
        found.extend(name.map(|name| Read { name, site: maps[at].1, has_default: false }));
    }
    found.retain(|read| !read.name.is_empty() && read.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
    found
}
