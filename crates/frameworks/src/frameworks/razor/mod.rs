//! Razor: each view, page and component is a class that is named after its file, and sees what the files above it import.

mod pages;
mod views;

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, LanguageId, Name, ScopeId, ScopeKind};

use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::Reader;
use crate::writer::Writer;

/// The definition that the reader of Razor makes of a whole file.
const CLASS: DefId = DefId(0);

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["View", "PartialView", "ViewComponent"],
    paths: Some(|path| is_template(path.trim_end_matches(".cs")) || path.ends_with(".csproj")),
    announce: Some(announce),
    derive,
    ..Framework::new("Razor", LanguageId::CSharp)
};

fn is_template(path: &str) -> bool {
    path.ends_with(".razor") || path.ends_with(".cshtml")
}

fn is_read(reader: &Reader<'_, '_>) -> bool {
    reader.home().language_id() == LanguageId::Razor && !reader.home().defs().is_empty()
}

/// The folders above a path, innermost first. Each ends in a slash, but for the root, which is empty.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

/// A component is named as code names it, and any other template by its file.
fn class_at(path: &str) -> Address {
    let name = path.rsplit('/').next().unwrap_or(path);
    let component = name.strip_suffix(".razor").filter(|&stem| stem != "_Imports");
    Address { file: path.into(), name: component.unwrap_or(name).into(), ordinal: 0 }
}

fn texts(texts: Vec<String>) -> Announcement {
    Announcement { symbol: None, texts }
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (home, path) = (reader.home(), reader.home().path());
    let folder = folders(path).next().unwrap_or_default();
    let namespaces = home.scopes().iter().filter(|scope| scope.kind() == ScopeKind::Namespace);
    let namespace = namespaces.map(|scope| home.str(scope.path)).next_back().unwrap_or_default();
    if let Some(project) = path[folder.len()..].strip_suffix(".csproj") {
        let root = reader.settings(home, "namespace").pop().unwrap_or(project);
        out.add(&format!("Razor project {folder}"), texts(vec![root.into()]));
    } else if let Some(template) = path.strip_suffix(".cs").filter(|it| it.ends_with(".razor")) {
        out.add(&format!("Razor code of {template}"), texts(vec![namespace.into()]));
    } else if path.ends_with(".cshtml.cs") {
        pages::announce(reader, out);
    } else if is_read(reader) && path[folder.len()..].starts_with('_') && path.contains("Imports.") {
        let opened =
            home.bindings_of(Name::new(Binding::WILDCARD)).iter().filter_map(|row| match home.expr(row.value) {
                Expr::Namespace(path) => Some(home.str(path).to_owned()),
                Expr::Path { base, name } => {
                    let Expr::Namespace(path) = home.expr(base) else { return None };
                    Some(format!("{} {}", home.str(path), home.str(name)))
                }
                _ => None,
            });
        // What it injects or inherits is passed on as to an heir.
        let has_members = home.defs().len() > 1 || home.scope(home.def(CLASS).scope).supers.len > 0;
        let symbol = has_members.then(|| class_at(path));
        let texts = std::iter::once(namespace.to_owned()).chain(opened).collect();
        out.add(&format!("Razor imports {path}"), Announcement { symbol, texts });
    }
    views::announce(reader, out);
}

fn derive(writer: &mut Writer<'_, '_>) {
    if is_read(writer) {
        add_class(writer);
        pages::derive(writer);
    }
    views::derive(writer);
}

/// The folder of the home file's project, and that one's namespace.
fn project<'a>(writer: &mut Writer<'_, 'a>) -> (&'a str, String) {
    let found = folders(writer.home().path())
        .find_map(|folder| Some((folder, writer.announced(&format!("Razor project {folder}")).pop()?.texts.pop()?)));
    found.unwrap_or_default()
}

fn add_class(writer: &mut Writer<'_, '_>) {
    let (home, (top, root)) = (writer.home(), project(writer));
    let (path, own) = (home.path(), home.def(CLASS).scope);
    let (inner, is_component) = (home.scope(own).parent, path.ends_with(".razor"));
    let class = class_at(path).name;
    // A namespace is that of some folder, with the names of the folders below that.
    let mut named = is_component.then_some((top, root));
    let outermost_first = Vec::from_iter(folders(path).filter(|folder| folder.len() >= top.len())).into_iter().rev();
    for folder in outermost_first {
        let imports = format!("{folder}{}", if is_component { "_Imports.razor" } else { "_ViewImports.cshtml" });
        let Some(Announcement { symbol, texts }) = writer.announced(&format!("Razor imports {imports}")).pop() else {
            continue;
        };
        named = texts.first().filter(|it| !it.is_empty()).map(|namespace| (folder, namespace.clone())).or(named);
        texts
            .iter()
            .skip(1)
            .filter(|_| imports != path)
            .for_each(|opened| open(writer, home.scope(inner).parent, opened));
        if let Some(base) = symbol.filter(|_| imports != path) {
            let base = writer.link(base);
            writer.inherit(own, base);
        }
    }
    let behind = writer.announced(&format!("Razor code of {path}")).pop().and_then(|mut it| it.texts.pop());
    let namespace = behind.or_else(|| named.map(|(folder, root)| namespace_below(&root, &path[folder.len()..])));
    if let Some(namespace) = namespace.filter(|_| home.str(home.scope(inner).path).is_empty()) {
        let namespace = writer.str(&namespace);
        writer.tables().scopes[inner.index()].path = namespace;
    }
    let name = writer.str(&class);
    let def = &mut writer.tables().defs[CLASS.index()];
    (def.name, def.signature) = (name, name);
    if class.contains('.') {
        // A view may be chosen at run time.
        def.flags |= DefFlags::DECORATED;
        let base = writer.stub("RazorPage`1", &[ExprId::NONE]);
        if home.scope(own).supers.len == 0 {
            writer.inherit(own, base);
        }
        return writer.add_binding(inner, &class, CLASS, ExprId::NONE, BindingFlags::TYPE);
    }
    def.flags |= DefFlags::PARTIAL;
    let base = writer.stub("ComponentBase", &[]);
    writer.inherit(own, base);
    let arity = home.scope(own).generics.len;
    for name in std::iter::once(class.clone()).chain((arity > 0).then(|| format!("{class}`{arity}"))) {
        writer.add_binding(inner, &name, CLASS, ExprId::NONE, BindingFlags::VALUE | BindingFlags::TYPE);
    }
}

fn namespace_below(root: &str, path: &str) -> String {
    let parts =
        [root].into_iter().chain(folders(path).next().unwrap_or_default().split('/')).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join(".").replace(|c: char| !c.is_alphanumeric() && c != '.', "_")
}

/// `opened` is a namespace, or that and a class after a blank.
fn open(writer: &mut Writer<'_, '_>, scope: ScopeId, opened: &str) {
    let (namespace, class) = opened.split_once(' ').unwrap_or((opened, ""));
    let (namespace, name) = (writer.str(namespace), writer.str(class));
    let base = writer.expr(Expr::Namespace(namespace));
    let source = if class.is_empty() { base } else { writer.expr(Expr::Path { base, name }) };
    let flags = BindingFlags::ALIAS | BindingFlags::VALUE | BindingFlags::TYPE;
    writer.add_binding(scope, Binding::WILDCARD, DefId::NONE, source, flags);
}
