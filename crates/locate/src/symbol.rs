//! The symbol argument, and how an answer names a symbol.

use std::fmt;

use rutter_graph::View;
use rutter_model::DefRef;
use rutter_workspace::text::shorten;
use rutter_workspace::{Call, Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

const MOST_SUGGESTED: usize = 5;

/// A definition or a whole file, as results give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Symbol {
    pub name: String,
    pub qualified_name: String,
    pub kind: &'static str,
    pub file: String,
    pub line: u32,
}

impl Symbol {
    pub const FILE: &str = "file";

    pub fn of(view: &View, symbol: DefRef) -> Self {
        let (name, file) = (view.name(symbol).to_owned(), view.path(symbol.file).to_owned());
        let Some(id) = symbol.def.get() else {
            return Self { qualified_name: name.clone(), name, kind: Self::FILE, file, line: 1 };
        };
        let (def, qualified_name) = (view.def(symbol), view.facts(symbol.file).qualified_name(id));
        Self { name, qualified_name, kind: def.kind().as_str(), file, line: def.line }
    }
}

/// `Cart.total (shop/cart.py:12)`. Either part is a symbol argument.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind == Self::FILE {
            f.write_str(&self.file)
        } else if self.file.is_empty() {
            f.write_str(&self.qualified_name)
        } else {
            write!(f, "{} ({}:{})", self.qualified_name, self.file, self.line)
        }
    }
}

/// All that a symbol argument names, the most prominent first and never none. A prototype gives way to its definition.
pub fn find_symbols(call: &Call<'_>, view: &View, typed: &str) -> Result<Vec<DefRef>> {
    // A heading may start or end with code, and a key may look like an absolute path.
    let is_defined = |name: &str| !view.definitions(name).is_empty();
    let typed = typed.trim();
    let is_quoted = typed.starts_with('`') || typed.matches('`').count() % 2 == 1;
    let typed = if is_quoted && !is_defined(typed) { typed.trim_matches('`') } else { typed };
    let (place, rest) = typed.split_at(typed.find(['#', ':']).unwrap_or(typed.len()));
    let followed = (!is_defined(typed)).then(|| call.followed(view, place)).flatten().map(|path| path + rest);
    let typed = followed.as_deref().unwrap_or(typed);
    // Agents often hold absolute paths.
    let relative = if std::path::Path::new(typed).is_absolute() && !is_defined(typed) {
        let (path, rest) = split_after_path(typed);
        format!("{}{rest}", call.project().root().relative(path)?)
    } else {
        typed.to_owned()
    };
    let mut found: Vec<DefRef> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    let named =
        rutter_search::named(view, &relative).into_iter().map(|symbol| rutter_analysis::with_body(view, symbol));
    found.extend(named.filter(|&symbol| seen.insert(symbol)));
    if found.is_empty() {
        return Err(no_symbol(call, view, &relative));
    }
    call.check_health(view, found.first().map(|symbol| symbol.file));
    Ok(found)
}

/// Before `#name` or `:line`, but not at a drive's colon.
fn split_after_path(typed: &str) -> (&str, &str) {
    let place = typed.split('#').next().unwrap_or(typed);
    let name_at = place.rfind(['/', '\\']).unwrap_or(0);
    typed.split_at(place[name_at..].find(':').map_or(place.len(), |colon| name_at + colon))
}

fn no_symbol(call: &Call<'_>, view: &View, typed: &str) -> Error {
    let path = call.project().root().relative(typed.split(['#', ':']).next().unwrap_or(typed)).ok();
    if let Some(path) = path.filter(|path| !path.is_root()) {
        if let Some(error) = call.not_indexed(&path) {
            return error;
        }
        if let Some(reason) = view.file(path.as_str()).and_then(|file| view.info(file).skip_reason()) {
            return Error::failed(format!("{path} is not indexed: it is {reason}"));
        }
        call.check_health(view, view.file(path.as_str()));
    }
    let nearest = rutter_search::nearest_names(view, typed, MOST_SUGGESTED);
    let nearest: Vec<String> = nearest.into_iter().map(|symbol| Symbol::of(view, symbol).to_string()).collect();
    let typed = shorten(typed, 200);
    Error::absent(if nearest.is_empty() {
        format!("no symbol {typed:?} is defined in this project; code_search finds text, and uses of a library's names")
    } else {
        format!("no symbol {typed:?}; nearest: {}", nearest.join(", "))
    })
}
