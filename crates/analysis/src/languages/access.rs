//! The rules of access that go beyond `private` and `protected`.

use rutter_graph::{Site, View};
use rutter_model::{BindingFlags, DefFlags, DefRef, Expr, FileId, Kind, ScopeKind};

use crate::access::{Reach, by_modifier};
use crate::uses::receiver;

const RESTRICTED: DefFlags = DefFlags::PRIVATE.union(DefFlags::PROTECTED);

/// Java: no modifier means the package, which also sees what is protected.
pub(super) fn by_package(view: &View, site: Site, symbol: DefRef) -> Reach {
    let package = |file| {
        let facts = view.facts(file);
        facts.scopes().iter().find(|scope| scope.kind() == ScopeKind::Namespace).map(|scope| facts.str(scope.path))
    };
    let flags = view.def(symbol).flags;
    if !flags.contains(DefFlags::PRIVATE) && package(site.file) == package(symbol.file) {
        Reach::Allowed
    } else if flags.intersects(RESTRICTED) {
        by_modifier(view, site, symbol)
    } else {
        Reach::Denied("private to its package")
    }
}

/// C# and Kotlin: what is internal belongs to a unit of the build, which a folder's files share for certain.
pub(super) fn by_assembly(view: &View, site: Site, symbol: DefRef) -> Reach {
    let folder = |file| view.path(file).rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_internal = !view.def(symbol).flags.intersects(RESTRICTED)
        || view.facts(symbol.file).str(view.def(symbol).signature).contains("internal ");
    match is_internal {
        false => by_modifier(view, site, symbol),
        true if folder(site.file) == folder(symbol.file) => Reach::Allowed,
        true => Reach::InDoubt("internal"),
    }
}

/// Swift: all of a file may see what is private in it, and no other file does, not even in an extension of its type.
pub(super) fn by_own_file(view: &View, site: Site, symbol: DefRef) -> Reach {
    let is_hidden = site.file != symbol.file && view.def(symbol).flags.contains(DefFlags::PRIVATE);
    if is_hidden { Reach::Denied("private") } else { Reach::Allowed }
}

/// C++: a class may name friends, and a header's `static` belongs to each file that includes it.
pub(super) fn with_friends(view: &View, site: Site, symbol: DefRef) -> Reach {
    match by_modifier(view, site, symbol) {
        Reach::Denied(word) => Reach::InDoubt(word),
        other => other,
    }
}

/// Ruby: a private method takes no receiver but `self`.
pub(super) fn by_receiver(view: &View, site: Site, symbol: DefRef) -> Reach {
    let def = view.def(symbol);
    if def.flags.contains(DefFlags::PROTECTED) {
        // A module or a block may run as the object.
        return with_friends(view, site, symbol);
    }
    let is_on_other = !matches!(receiver(view, site), Expr::This(_) | Expr::Super(_) | Expr::Unknown);
    if def.kind() == Kind::Method && is_on_other { Reach::Denied("private") } else { Reach::Allowed }
}

/// Zig.
pub(super) fn by_file(_: &View, site: Site, symbol: DefRef) -> Reach {
    if site.file == symbol.file { Reach::Allowed } else { Reach::Denied("private to its file") }
}

/// Rust: an item is seen in its module and in those below, and further only as far as it says.
pub(super) fn by_module(view: &View, site: Site, symbol: DefRef) -> Reach {
    let (facts, def) = (view.facts(symbol.file), view.def(symbol));
    let is_in_trait = def.parent.get().is_some_and(|id| facts.def(id).kind() == Kind::Trait);
    if is_in_trait || def.flags.contains(DefFlags::OVERRIDE) || matches!(def.kind(), Kind::Variant | Kind::Macro) {
        return Reach::Allowed;
    }
    let (from, own) = (modules_above(view, site.file), modules_above(view, symbol.file));
    let inline = facts.def_chain(def.parent).find(|&id| facts.def(id).kind() == Kind::Module);
    let mut bindings = facts.bindings_named(def.name).iter().filter(|binding| binding.def == symbol.def);
    if bindings.any(|binding| binding.flags.contains(BindingFlags::EXPORTED)) {
        let parent = own.get(usize::from(inline.is_none()));
        let signature = facts.str(def.signature);
        return match own.iter().any(|module| from.contains(module)) {
            false => Reach::InDoubt("private to its crate"),
            true if signature.starts_with("pub(crate)") || parent.is_some_and(|it| from.contains(it)) => Reach::Allowed,
            true => Reach::InDoubt("restricted to some modules"),
        };
    }
    let is_inside = match inline {
        Some(module) if site.file == symbol.file => facts.def_chain(view.reference(site).within).any(|id| id == module),
        _ => from.contains(&symbol.file),
    };
    match is_inside {
        true => Reach::Allowed,
        // A macro may declare the module, or be expanded anywhere.
        false if is_in_macro(view, site) || from.len() == 1 && own.last() != from.last() => Reach::InDoubt("private"),
        false => Reach::Denied("private"),
    }
}

fn is_in_macro(view: &View, site: Site) -> bool {
    let facts = view.facts(site.file);
    facts.def_chain(view.reference(site).within).any(|id| facts.def(id).kind() == Kind::Macro)
}

/// A file, and then the files that declare it as a module, up to the root of its crate.
pub(super) fn modules_above(view: &View, file: FileId) -> Vec<FileId> {
    let declares = |site: &Site| {
        let facts = view.facts(site.file);
        matches!(facts.expr(view.reference(*site).expr),
            Expr::Module { specifier, .. } if !facts.str(specifier).starts_with("::"))
    };
    let (mut chain, mut at) = (vec![file], 0);
    while let Some(&file) = chain.get(at) {
        let whole = DefRef { file, def: rutter_model::DefId::NONE };
        for parent in view.each_reference(whole).filter(declares) {
            if !chain.contains(&parent.file) {
                chain.push(parent.file);
            }
        }
        at += 1;
    }
    chain
}

/// Go: a name that is not capitalised belongs to its package, which is a folder.
pub(super) fn by_capital(view: &View, site: Site, symbol: DefRef) -> Reach {
    let folder = |file| view.path(file).rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_written = view.facts(site.file).str(view.reference(site).name) == view.name(symbol);
    let is_hidden = is_written && !view.name(symbol).starts_with(char::is_uppercase);
    if is_hidden && folder(site.file) != folder(symbol.file) {
        Reach::Denied("private to its package")
    } else {
        Reach::Allowed
    }
}
