//! Names that code gives as strings and that the project lacks: translation keys, settings, route names and templates.

use rutter_graph::{Site, View};
use rutter_model::{BindingFlags, Expr, FileId, Key, Kind, Listing, Outcome};

/// A name is taken for a slip of another if no more edits than this lie between them.
const MOST_EDITS: usize = 2;

pub struct Unlisted<'v> {
    pub name: &'v str,
    /// What it should be, such as `translation key`.
    pub what: &'v str,
    /// False if a library may have it.
    pub is_certain: bool,
    pub nearest: Option<String>,
}

impl Unlisted<'_> {
    /// It reads as the end of "NAME ...".
    pub fn reason(&self) -> String {
        let mend = self.nearest.as_ref().map(|name| format!("; did you mean {name}?")).unwrap_or_default();
        format!("is no {} of the project{mend}", self.what)
    }
}

/// What a site names, if that is of a kind which the project lists, and is not among them.
pub fn unlisted(view: &View, site: Site) -> Option<Unlisted<'_>> {
    let facts = view.facts(site.file);
    let (Expr::Global(global), Outcome::External(_)) = (facts.expr(view.reference(site).expr), view.outcome(site))
    else {
        return None;
    };
    let (listing, name) = Listing::of(facts.str(global))?;
    let marked = |global: String| view.providers(Key::global(&global));
    let (files, group) = (marked(listing.listed()), Listing::group(name));
    // A request's name has its method after it, and is judged where the name alone is.
    let is_foreign = name.contains(' ') || !group.is_empty() && !marked(listing.foreign(group)).is_empty();
    if files.is_empty() || is_foreign || listing == Listing::TEMPLATES && has_file(view, name) {
        return None;
    }
    let distance = |other: &String| strsim::osa_distance(name, other);
    let near = files.into_iter().flat_map(|file| names(view, file, listing)).filter(|it| distance(it) <= MOST_EDITS);
    let nearest = near.min_by_key(distance).filter(|nearest| nearest != name);
    Some(Unlisted { name, what: listing.0, is_certain: marked(listing.foreign("")).is_empty(), nearest })
}

/// Not every kind of template is read, and a framework may be told to look in any folder.
fn has_file(view: &View, name: &str) -> bool {
    let spellings = [name.to_owned(), name.replace('.', "/")];
    let is_named = |path: &str, name: &String| {
        path.match_indices(name.as_str()).any(|(at, _)| {
            let (folder, rest) = (&path[..at], &path[at + name.len()..]);
            (folder.is_empty() || folder.ends_with('/')) && (rest.is_empty() || rest.starts_with('.'))
        })
    };
    view.files().any(|file| spellings.iter().any(|name| is_named(view.path(file), name)))
}

fn names(view: &View, file: FileId, listing: Listing<'_>) -> Vec<String> {
    let (facts, start) = (view.facts(file), listing.listed());
    let globals = facts.bindings().iter().filter(|row| row.flags.contains(BindingFlags::GLOBAL));
    let mut names =
        Vec::from_iter(globals.filter_map(|row| facts.str(row.name).strip_prefix(&start)).map(str::to_owned));
    // A key may start with the name of its file.
    let stem = view.path(file).rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    for key in facts.def_ids().filter(|&id| facts.def(id).kind() == Kind::Key).map(|id| facts.qualified_name(id)) {
        names.extend([format!("{stem}.{key}"), format!("{stem}:{key}"), key]);
    }
    names.retain(|name| !name.is_empty() && !name.contains(['*', ' ']));
    names
}
