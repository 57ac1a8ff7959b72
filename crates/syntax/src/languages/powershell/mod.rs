//! PowerShell. It ignores case, so names are bound and looked up in lower case; a variable keeps its `$`.

mod definitions;
mod repair;
mod values;

use std::borrow::Cow;

use rutter_model::{Binding, BindingFlags, DefId, Expr, ExprId, LiteralKind, Role, ScopeId};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Lexicon};

pub(super) static POWERSHELL: Language = Language::new("powershell", || tree_sitter_powershell::LANGUAGE.into(), visit)
    .lexicon(Lexicon::HASH_COMMENTS)
    .error_signs(&crate::errors::Signs::BRACKETS)
    .extensions(&[".ps1", ".psm1"])
    .repairs(repair::RULES)
    .interpreters(&["pwsh", "powershell"])
    .mask(mask_paths);

/// The grammar has no unquoted path that starts with a variable, so `$root/a.ps1` becomes a plain word.
fn mask_paths(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for dollar in memchr::memchr_iter(b'$', text.as_bytes()).filter(|&at| text[..at].ends_with(' ')) {
        let rest = text[dollar + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
        let is_path = rest
            .strip_prefix(['/', '\\'])
            .is_some_and(|name| name.starts_with(|c: char| c.is_alphabetic() || "*.".contains(c)));
        if is_path {
            masked.to_mut().replace_range(dollar..=dollar, "_");
        }
    }
    masked
}

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "function_statement" => definitions::function(b, node),
        "class_statement" => definitions::class(b, node),
        "enum_statement" => definitions::enumeration(b, node),
        "script_parameter" | "class_method_parameter" => definitions::parameter(b, node),
        "assignment_expression" => definitions::assignment(b, node),
        "foreach_statement" => {
            definitions::bind_variable(b, node.child("variable"), UNKNOWN, node.child("pipeline").end());
            node.children().filter(|part| !part.is("variable")).for_each(|part| _ = b.visit(part));
        }
        "command" => return command(b, node, None),
        "pipeline_chain" if node.nth(1).exists() => return pipeline(b, node),
        "attribute_list" if node.parent().parent().parent().is("function_statement") => {
            _ = b.decorate_all(b.owner_id(), node.children())
        }
        "attribute" if !node.has("type_literal") => return definitions::attribute(b, node),
        "variable" if node.text().eq_ignore_ascii_case("$null") => {
            return b.scalar(LiteralKind::Null, &node.text()[1..], UNKNOWN);
        }
        "variable" if ["$true", "$false"].iter().any(|word| node.text().eq_ignore_ascii_case(word)) => {
            return b.scalar(LiteralKind::Bool, &node.text()[1..], UNKNOWN);
        }
        "variable" if node.text().eq_ignore_ascii_case("$this") => return b.this(),
        "variable" => return named(b, Role::Value, node.text().trim_start_matches(['$', '@']), node.start(), "$"),
        "type_literal" => return named(b, Role::Type, node.first().text(), node.start(), ""),
        "cast_expression" => {
            let ty = b.visit(node.first());
            let (value, like) = (b.visit(node.last()), b.of(ty));
            return b.cast(value, like);
        }
        "member_access" | "invokation_expression" if node.has("member_name") => return member(b, node),
        _ => return values::expression(b, node),
    }
    UNKNOWN
}

/// A name without its scope: `Name` for `script:Name`.
fn unscoped(name: &str) -> &str {
    let is_scope =
        |scope: &str| ["script", "global", "local", "private"].iter().any(|known| known.eq_ignore_ascii_case(scope));
    name.split_once(':').filter(|(scope, _)| is_scope(scope)).map_or(name, |(_, name)| name)
}

fn key<'t>(b: &Builder<'t>, sigil: &str, name: &str) -> &'t str {
    b.compose(&[sigil, &unscoped(name).to_lowercase()])
}

fn named<'t>(b: &mut Builder<'t>, role: Role, name: &'t str, at: u32, sigil: &str) -> ExprId {
    let expr = b.lookup(key(b, sigil, name), at);
    b.refer(role, unscoped(name), at, expr)
}

fn member<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (base, name, list) = (b.visit(node.first()), node.child("member_name"), node.child("argument_list"));
    let args: Exprs = b.visit_each(list.first());
    if node.first().is("type_literal") && name.text().eq_ignore_ascii_case("new") {
        return b.construct(base, &args);
    }
    if !name.first().is("simple_name") {
        return b.visit_children(name);
    }
    let expr = Expr::Member { base, name: b.str(key(b, "", name.text())) };
    let member = b.refer(Role::Value, name.text(), name.start(), expr);
    if list.exists() { b.call(member, &args) } else { member }
}

fn pipeline<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let last = node.children().fold(None, |piped, part| {
        Some(if part.is("command") { b.spanned(part, |b| command(b, part, piped)) } else { b.visit(part) })
    });
    b.cast(last.unwrap_or(UNKNOWN), UNKNOWN)
}

/// Each word is an argument, and what is `piped` into it is the last.
fn command<'t>(b: &mut Builder<'t>, node: Node<'t>, piped: Option<ExprId>) -> ExprId {
    let (name, elements) = (node.field("command_name"), node.field("command_elements"));
    let mut operands =
        elements.children().filter(|part| !matches!(part.kind(), "command_argument_sep" | "command_parameter"));
    let first = operands.next().unwrap_or(node.absent());
    let is_word = !name.text().contains(['$', '/', '\\', '"', '\'', '(', '{', '.']);
    let words = elements.children().filter(|part| !part.is("command_argument_sep"));
    let mut args: Exprs =
        words.filter_map(|word| Some(b.visit(word)).filter(|_| !word.is("redirection"))).chain(piped).collect();
    if !b.is_detailed() {
        // Only the command knows which word fills which parameter, so nothing may count them.
        args = [b.expr(Expr::Spread(UNKNOWN))][..].into();
    }
    let program = if is_word { UNKNOWN } else { b.visit(name) };
    match name.text().to_lowercase().as_str() {
        _ if node.child("command_invokation_operator").text() == "." && !is_word => load(b, name),
        "import-module" => load(b, first),
        "using" if first.text().eq_ignore_ascii_case("module") => load(b, operands.next().unwrap_or(node.absent())),
        "using" => {}
        "new-object" => {
            let (ty, any) = (named(b, Role::Type, first.text(), first.start(), ""), b.expr(Expr::Spread(UNKNOWN)));
            return b.construct(ty, &[any]);
        }
        _ if is_word => {
            let callee = named(b, Role::Value, name.text(), name.start(), "");
            return b.call(callee, &args);
        }
        path => {
            let last = path.trim_matches(['"', '\'']).rsplit(['/', '\\']).next().unwrap_or_default();
            if !last.contains(['$', ')', '}']) {
                return b.keyword_call(b.compose(&[last]), &args, UNKNOWN);
            }
            args.insert(0, program);
            return b.keyword_call("&", &args, UNKNOWN);
        }
    }
    UNKNOWN
}

/// Brings in all that a script or module defines. In `(Join-Path $root a.ps1)` the last word is its path.
fn load<'t>(b: &mut Builder<'t>, path: Node<'t>) {
    let written = match path.text().strip_prefix('(') {
        Some(command) => command.trim_end_matches(')').split_whitespace().next_back().unwrap_or_default(),
        None => path.text(),
    };
    if !path.text().starts_with('{') {
        let script = b.module(written.trim_matches(['"', '\'']), path.start());
        b.bind_def_in(ScopeId::FILE, Binding::WILDCARD, DefId::NONE, script, BindingFlags::ALIAS);
    }
}
