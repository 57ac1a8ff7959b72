//! Classes of style. Markup anywhere may name those of a plain sheet, and only its importers those of a CSS module.

use heck::ToLowerCamelCase;
use rustc_hash::FxHashMap;
use rutter_model::{DefId, Expr, Kind, LanguageId, Shared};
use rutter_resolve::Symbol;

use crate::framework::Framework;
use crate::writer::Writer;

const EXTENSIONS: &[&str] = &["css", "less", "scss"];

pub(super) static FRAMEWORK: Framework =
    Framework { words: EXTENSIONS, paths: Some(is_sheet), derive, ..Framework::new("CSS", LanguageId::JavaScript) };

fn is_sheet(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

fn is_module(path: &str) -> bool {
    is_sheet(path) && path.contains(".module.")
}

fn class_name(symbol: Symbol<'_>) -> Option<&str> {
    symbol.row().filter(|def| def.kind() == Kind::Class).and_then(|_| symbol.name().text.strip_prefix('.'))
}

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    if !is_sheet(home.path()) {
        home.strings().any(is_module).then(|| imported(writer));
    } else if !is_module(home.path()) && !home.path().contains(".min.") {
        for def in home.def_ids() {
            class_name(writer.own(def)).into_iter().for_each(|name| writer.publish(&Shared::Style(name).global(), def));
        }
    }
}

/// `styles.title`, where `styles` is a module.
fn imported(writer: &mut Writer<'_, '_>) {
    let (home, mut sheets) = (writer.home(), FxHashMap::default());
    for (index, reference) in home.refs().iter().enumerate() {
        let Expr::Member { base, name } = home.expr(reference.expr) else { continue };
        let is_named =
            matches!(home.expr(base), Expr::Name { .. } | Expr::Module { .. }) && home.str(name) != "default";
        let sheet = is_named.then(|| writer.symbol(home, base)).flatten();
        let Some(sheet) = sheet.filter(|it| it.def == DefId::NONE && is_module(it.file.path())) else { continue };
        let (classes, name) = (sheets.entry(sheet).or_insert_with(|| writer.members(sheet)), home.str(name));
        // A bundler may offer `.page-title` as `pageTitle`.
        let exact = classes.iter().find(|&&it| class_name(it) == Some(name));
        let class = exact
            .or_else(|| classes.iter().find(|&&it| class_name(it).is_some_and(|it| it.to_lower_camel_case() == name)));
        let target = match class {
            Some(&class) => writer.link(class),
            None => writer.global(""),
        };
        writer.retarget(index, target);
    }
}
