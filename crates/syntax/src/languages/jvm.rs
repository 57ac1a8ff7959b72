//! What Java, Kotlin and Scala spell alike. They are one family, with Kotlin's prelude.

use rutter_model::{DefFlags, Expr, ExprId};

use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

pub(super) const FAMILY: &str = rutter_model::LanguageId::Java.as_str();

/// What the dotted path of an import names. Its first `package_length` parts are a package, or
/// fewer if one of them is capitalised like a class.
pub(super) fn imported<'t>(b: &mut Builder<'t>, parts: &[Node<'t>], package_length: usize) -> ExprId {
    let is_class = |part: &Node<'_>| part.text().starts_with(char::is_uppercase);
    let (package, members) = parts.split_at(parts.iter().position(is_class).unwrap_or(parts.len()).min(package_length));
    let package = dotted(b, package);
    let package = b.namespace_at(package);
    members.iter().fold(package, |base, &name| b.member(base, name))
}

pub(super) fn dotted<'t>(b: &Builder<'t>, parts: &[Node<'t>]) -> &'t str {
    b.compose(&[&parts.iter().map(|part| part.text().trim_matches('`')).collect::<Vec<_>>().join(".")])
}

pub(super) fn identifiers(node: Node<'_>) -> Vec<Node<'_>> {
    node.descendants().filter(|part| part.is("identifier")).collect()
}

/// What an annotation, by its simple name, says of the definition that it stands on.
pub(super) fn annotated(name: &str) -> DefFlags {
    match name {
        "Override" => DefFlags::OVERRIDE,
        "Test" | "ParameterizedTest" | "RepeatedTest" | "TestFactory" => DefFlags::TEST | DefFlags::DECORATED,
        // These speak to the compiler, and make no framework call anything.
        "Deprecated"
        | "SuppressWarnings"
        | "Suppress"
        | "SafeVarargs"
        | "FunctionalInterface"
        | "Nullable"
        | "NonNull"
        | "Nonnull"
        | "NotNull"
        | "JvmStatic"
        | "JvmOverloads"
        | "JvmField"
        | "Throws"
        | "OptIn"
        | "deprecated"
        | "inline"
        | "tailrec" => DefFlags::empty(),
        _ => DefFlags::DECORATED,
    }
}

/// Keeps what a controller's method returns, which may name a view, as if it were assigned to a member called `return`.
pub(super) fn keep_view(b: &mut Builder<'_>, value: ExprId) {
    let is_named = b.value(value).is_some() || matches!(b.read(value), Expr::Name { .. } | Expr::Member { .. });
    if is_named && b.is_within_decorated("Controller") {
        let name = b.str("return");
        let target = b.expr(Expr::Member { base: UNKNOWN, name });
        b.assign(target, value);
    }
}
