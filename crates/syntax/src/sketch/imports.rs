//! The names that a file takes from elsewhere.

use super::Shape;
use super::values::shape;
use crate::text::unquote;
use crate::tree::Node;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// None if it brings in all that `path` holds.
    pub name: Option<String>,
    /// Its parts are joined by dots.
    pub path: String,
}

fn named(name: &str, path: impl Into<String>) -> Import {
    Import { name: Some(name.to_owned()), path: path.into() }
}

pub(super) fn read(node: Node<'_>) -> Vec<Import> {
    match node.kind() {
        "import_clause" => from_module(node, unquote(node.parent().field("source").text())),
        "object_pattern" => match shape(node.parent().field("value")) {
            Shape::Call(call) if matches!(call.name, "require" | "import") && call.arguments.len() == 1 => {
                from_module(node, unquote(call.arguments[0].text()))
            }
            _ => Vec::new(),
        },
        "import_statement" | "import_from_statement" => python(node),
        "import_spec" => {
            let package = unquote(node.field("path").text()).rsplit('/').next().unwrap_or_default().to_owned();
            let name = Some(node.field("name").text()).filter(|name| !name.is_empty()).unwrap_or(&package);
            vec![Import { name: (name != ".").then(|| name.to_owned()), path: package }]
        }
        "using_directive" => {
            let name = node.field("name");
            let path = node.last().text().to_owned();
            vec![Import { name: name.exists().then(|| name.text().to_owned()), path }]
        }
        "call" => elixir(node).into_iter().collect(),
        "import" | "import_declaration" | "use_declaration" | "namespace_use_declaration"
            if !node.text().contains(['"', '`']) =>
        {
            tree_of_paths(node.text())
        }
        _ => Vec::new(),
    }
}

fn from_module(names: Node<'_>, module: &str) -> Vec<Import> {
    let import = |node: Node<'_>| match node.kind() {
        "identifier" if node.parent().is("import_clause") || node.parent().is("namespace_import") => {
            Some(named(node.text(), module))
        }
        "import_specifier" | "pair_pattern" => {
            Some(named(node.last().text(), format!("{module}.{}", node.first().text())))
        }
        "shorthand_property_identifier_pattern" => Some(named(node.text(), format!("{module}.{}", node.text()))),
        _ => None,
    };
    names.descendants().filter_map(import).collect()
}

fn python(node: Node<'_>) -> Vec<Import> {
    let module = node.field("module_name").text();
    if node.has("wildcard_import") {
        return vec![Import { name: None, path: module.to_owned() }];
    }
    let import = |item: Node<'_>| {
        let path = item.field("name").or(item).text();
        let path = if module.is_empty() { path.to_owned() } else { format!("{module}.{path}") };
        named(item.field("alias").or(item).text(), path)
    };
    node.fields("name").map(import).collect()
}

fn elixir(node: Node<'_>) -> Option<Import> {
    let arguments = node.child("arguments");
    let path = arguments.first().text();
    match node.field("target").text() {
        "import" => Some(Import { name: None, path: path.to_owned() }),
        "alias" => {
            let renamed = arguments.child("keywords").first().field("value");
            Some(named(if renamed.exists() { renamed.text() } else { path.rsplit('.').next()? }, path))
        }
        _ => None,
    }
}

/// `a.b.C`, `a::{b as c, d::*}`, `a.{B => C}` and `A\B as C`, after their keywords.
fn tree_of_paths(text: &str) -> Vec<Import> {
    const KEYWORDS: &[&str] = &["import", "use", "static", "function", "const", "pub", "crate", "self"];
    let spaced = text.replace("=>", " as ").replace('{', " { ").replace('}', " , } ").replace([',', ';'], " , ");
    let words = spaced.split(|c: char| c.is_whitespace() || ".:\\()".contains(c));
    let (mut imports, mut path, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    let (mut alias, mut renames, mut is_open) = (None, false, false);
    for word in words.filter(|word| !word.is_empty()).chain([","]) {
        match word {
            "{" => groups.push(path.len()),
            "}" => _ = groups.pop(),
            "as" => renames = true,
            "," => {
                if std::mem::take(&mut is_open) {
                    let is_wildcard = path.pop_if(|last| matches!(*last, "*" | "_")).is_some();
                    let name = alias.take().or(path.last().copied()).filter(|_| !is_wildcard);
                    imports.push(Import { name: name.map(str::to_owned), path: path.join(".") });
                }
                path.truncate(groups.last().copied().unwrap_or(0));
            }
            _ if std::mem::take(&mut renames) => alias = Some(word),
            _ => {
                is_open = true;
                path.extend(Some(word).filter(|word| !KEYWORDS.contains(word)));
            }
        }
    }
    imports
}
