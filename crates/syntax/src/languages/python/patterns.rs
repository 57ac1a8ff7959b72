//! `match` and its patterns.

use ruff_python_ast::{self as ast, Pattern};
use rutter_model::{ExprId, Role};

use super::assignments::bind_name;
use super::end;
use super::expressions::{expression, optional};
use super::statements::block;
use crate::builder::{Builder, UNKNOWN};

pub(super) fn match_cases(b: &mut Builder<'_>, node: &ast::StmtMatch) {
    let value = expression(b, &node.subject);
    for case in &node.cases {
        b.block(case.range, |b| {
            let matched = pattern(b, &case.pattern, value);
            if node.subject.is_name_expr() && matched != value {
                b.narrow(b.source(&*node.subject), matched, end(&case.pattern)..end(case));
            }
            optional(b, case.guard.as_deref());
            block(b, &case.body);
        });
    }
}

/// Binds the captures of a pattern that is matched against `value`, and gives what that is then known to be.
fn pattern(b: &mut Builder<'_>, node: &Pattern, value: ExprId) -> ExprId {
    match node {
        Pattern::MatchAs(it) => {
            let matched = it.pattern.as_deref().map_or(value, |inner| pattern(b, inner, value));
            capture(b, it.name.as_ref(), matched);
            return matched;
        }
        Pattern::MatchClass(it) => {
            let class = expression(b, &it.cls);
            b.mark(class, Role::Type);
            let instance = b.of(class);
            parts(b, &it.arguments.patterns);
            for keyword in &it.arguments.keywords {
                let field = b.member(instance, &keyword.attr);
                pattern(b, &keyword.pattern, field);
            }
            return instance;
        }
        Pattern::MatchMapping(it) => {
            it.keys.iter().for_each(|key| _ = expression(b, key));
            parts(b, &it.patterns);
            capture(b, it.rest.as_ref(), UNKNOWN);
        }
        Pattern::MatchSequence(it) => parts(b, &it.patterns),
        Pattern::MatchOr(it) => parts(b, &it.patterns),
        Pattern::MatchStar(it) => capture(b, it.name.as_ref(), UNKNOWN),
        Pattern::MatchValue(it) => _ = expression(b, &it.value),
        Pattern::MatchSingleton(_) => {}
    }
    value
}

fn parts(b: &mut Builder<'_>, patterns: &[Pattern]) {
    patterns.iter().for_each(|part| _ = pattern(b, part, UNKNOWN));
}

fn capture(b: &mut Builder<'_>, name: Option<&ast::Identifier>, value: ExprId) {
    if let Some(name) = name {
        bind_name(b, name, value, end(name));
    }
}
