//! Functions, classes and type aliases.

use ruff_python_ast::{self as ast, AnyParameterRef, Decorator, Expr, Stmt};
use ruff_text_size::TextRange;
use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Span};

use super::expressions::{expression, keyword, optional, tuple_items};
use super::statements::{statement, statements};
use super::strings::docstring;
use super::types::{annotation, last_name};
use super::{end, start};
use crate::builder::{Builder, Decl, Exprs, Extent, Spanned, UNKNOWN};

pub(super) fn visibility(name: &str) -> DefFlags {
    if name.starts_with('_') && !name.ends_with("__") { DefFlags::empty() } else { DefFlags::PUBLIC }
}

/// What functions and classes have in common.
struct Definition<'n> {
    /// With its decorators.
    whole: TextRange,
    decorators: &'n [Decorator],
    name: &'n ast::Identifier,
    result: Option<&'n Expr>,
    body: &'n [Stmt],
}

impl Definition<'_> {
    /// Defines it, and applies its decorators.
    fn define(&self, b: &mut Builder<'_>, kind: Kind, flags: DefFlags) -> DefId {
        let until = end(self.whole);
        let decl = Decl::new(kind, self.header_start(b)..until, self.name).starting_at(self.whole);
        let decl = decl.body(self.body).doc(docstring(b, self.body)).typed(self.result);
        // Overload signatures stand together; any other definition replaces the one before it.
        let extent = if flags.contains(DefFlags::DECLARATION) { Extent::Block } else { Extent::Assigned(until) };
        let def = b.define(decl.flags(flags | visibility(self.name)).extent(extent));
        b.inside(def, |b| {
            for decorator in self.decorators {
                b.decorate(def, decorator.range, |b| {
                    let value = expression(b, &decorator.expression);
                    if !decorator.expression.is_call_expr() {
                        b.call(value, &[UNKNOWN]);
                    }
                    value
                });
            }
        });
        def
    }

    /// Where its keyword is: past its decorators, and any comments after them.
    fn header_start(&self, b: &Builder<'_>) -> u32 {
        let Some(last) = self.decorators.last() else { return start(self.whole) };
        let mut rest = b.source(Span::new(end(last), start(self.name))).trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        start(self.name) - rest.len() as u32
    }
}

pub(super) fn function(b: &mut Builder<'_>, node: &ast::StmtFunctionDef) {
    let (name, decorators, result) = (&node.name, &node.decorator_list[..], node.returns.as_deref());
    let mut kind = if name == "__init__" && b.in_type() { Kind::Constructor } else { Kind::Function };
    let mut flags = if node.is_async { DefFlags::ASYNC } else { DefFlags::empty() };
    let mut takes_class = matches!(name.as_str(), "__new__" | "__init_subclass__" | "__class_getitem__");
    let mut is_context_manager = false;
    for decorator in decorators {
        match last_name(&decorator.expression) {
            "staticmethod" => flags |= DefFlags::STATIC,
            "classmethod" => takes_class = true,
            "overload" => flags |= DefFlags::DECLARATION,
            "abstractmethod" => flags |= DefFlags::ABSTRACT,
            "override" => flags |= DefFlags::OVERRIDE,
            "contextmanager" | "asynccontextmanager" => is_context_manager = true,
            "setter" | "deleter" | "getter" => kind = Kind::Property,
            other if other.ends_with("property") && b.in_type() => kind = Kind::Property,
            _ => flags |= DefFlags::DECORATED,
        }
    }
    let has_receiver = b.in_type() && !flags.contains(DefFlags::STATIC);
    flags.set(DefFlags::STATIC, b.in_type() && (takes_class || !has_receiver));
    let def = Definition { whole: node.range, decorators, name, result, body: &node.body }.define(b, kind, flags);
    b.inside(def, |b| defaults(b, &node.parameters));
    b.function(def, |b| {
        let has_generics = type_parameters(b, node.type_params.as_deref());
        let this = if has_receiver { b.this() } else { UNKNOWN };
        let receiver = if takes_class { b.type_of(this) } else { this };
        parameters(b, &node.parameters, receiver, has_generics);
        let result = header_type(b, result, has_generics);
        b.result_type(result);
        statements(b, &node.body);
        if is_context_manager {
            b.wrap_result(|b, generator| {
                let yielded = b.element(generator);
                b.container("ContextManager", &[yielded])
            });
        }
    });
}

pub(super) fn lambda(b: &mut Builder<'_>, node: &ast::ExprLambda) -> ExprId {
    node.parameters.iter().for_each(|list| defaults(b, list));
    b.closure(|b| {
        node.parameters.iter().for_each(|list| parameters(b, list, UNKNOWN, false));
        let value = expression(b, &node.body);
        b.returns(value);
    })
}

/// Default values are evaluated outside the function.
fn defaults(b: &mut Builder<'_>, list: &ast::Parameters) {
    list.iter_non_variadic_params().for_each(|parameter| _ = optional(b, parameter.default()));
}

/// An annotation in a function's header does not see the parameters: `def draw(box: box.Box)`.
fn header_type(b: &mut Builder<'_>, written: Option<&Expr>, has_generics: bool) -> ExprId {
    match written {
        Some(written) if has_generics => annotation(b, written),
        Some(written) => b.outside(|b| annotation(b, written)),
        None => UNKNOWN,
    }
}

fn parameters(b: &mut Builder<'_>, list: &ast::Parameters, receiver: ExprId, has_generics: bool) {
    let positional = list.posonlyargs.len() + list.args.len();
    for (index, parameter) in list.iter().enumerate() {
        let (name, ty) = (b.source(parameter.name()), header_type(b, parameter.annotation(), has_generics));
        match parameter {
            AnyParameterRef::Variadic(_) if index == positional && list.vararg.is_some() => {
                let each = b.unbound_param(name, ty, ParamFlags::VARIADIC);
                let all = b.container("tuple", &[each]);
                b.bind(name, all, Extent::Block, BindingFlags::VALUE);
            }
            AnyParameterRef::Variadic(_) => {
                let (key, each) = (b.literal("str"), b.unbound_param(name, ty, ParamFlags::KEYWORDS));
                let all = b.container("dict", &[key, each]);
                b.bind(name, all, Extent::Block, BindingFlags::VALUE);
            }
            AnyParameterRef::NonVariadic(_) if index == 0 && positional > 0 && receiver != UNKNOWN => {
                b.unbound_param(name, UNKNOWN, ParamFlags::RECEIVER);
                b.bind(name, receiver, Extent::Block, BindingFlags::VALUE);
            }
            AnyParameterRef::NonVariadic(_) => {
                let mut flags = ParamFlags::empty();
                flags.set(ParamFlags::POSITIONAL_ONLY, index < list.posonlyargs.len());
                flags.set(ParamFlags::KEYWORD_ONLY, index >= positional);
                flags.set(ParamFlags::OPTIONAL, parameter.default().is_some());
                b.param(name, ty, flags);
            }
        }
        b.param_written(parameter.annotation(), parameter.default());
    }
}

/// Declares them, and says whether there are any.
fn type_parameters(b: &mut Builder<'_>, list: Option<&ast::TypeParams>) -> bool {
    for parameter in list.iter().flat_map(|list| &list.type_params) {
        let bound = parameter.as_type_var().and_then(|variable| variable.bound.as_deref());
        let [bound, _] = [bound, parameter.default()].map(|ty| ty.map_or(UNKNOWN, |ty| annotation(b, ty)));
        b.type_param(b.source(parameter.name()), bound);
    }
    list.is_some()
}

pub(super) fn class(b: &mut Builder<'_>, node: &ast::StmtClassDef) {
    let (name, decorators) = (&node.name, &node.decorator_list[..]);
    let flags = if decorators.is_empty() { DefFlags::empty() } else { DefFlags::DECORATED };
    let definition = Definition { whole: node.range, decorators, name, result: None, body: &node.body };
    let def = definition.define(b, Kind::Class, flags);
    // Bases are evaluated outside the class, and before its own name is bound: `class Model(Model)`.
    let outside = node.type_params.is_none().then(|| b.inside(def, |b| bases(b, node)));
    b.class(def, |b| {
        type_parameters(b, node.type_params.as_deref());
        for base in outside.unwrap_or_else(|| bases(b, node)) {
            b.inherit(base);
        }
        for base in node.bases().iter().filter_map(Expr::as_subscript_expr) {
            if matches!(last_name(&base.value), "Generic" | "Protocol") {
                tuple_items(&base.slice).iter().for_each(|variable| b.type_param(b.source(variable), UNKNOWN));
            }
        }
        node.bases().iter().for_each(|base| type_variables(b, base));
        let field_flags = field_flags(node);
        node.body.iter().for_each(|member| statement(b, member, field_flags));
        let is_protocol =
            |base: &'_ Expr| last_name(base.as_subscript_expr().map_or(base, |it| &it.value)) == "Protocol";
        if node.bases().iter().any(is_protocol) {
            b.flag_members(def, DefFlags::STRUCTURAL);
        }
    });
}

fn bases(b: &mut Builder<'_>, node: &ast::StmtClassDef) -> Exprs {
    node.keywords().iter().for_each(|option| _ = keyword(b, option));
    node.bases().iter().map(|base| annotation(b, base)).collect()
}

/// Declares the type variables in a base, since `class Stack(List[T])` is generic too.
fn type_variables(b: &mut Builder<'_>, node: &Expr) {
    match node {
        Expr::Name(_) if b.is_type_parameter(node) => b.type_param(b.source(node), UNKNOWN),
        Expr::Subscript(it) => type_variables(b, &it.slice),
        Expr::BinOp(it) => [&it.left, &it.right].into_iter().for_each(|side| type_variables(b, side)),
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            elts.iter().for_each(|item| type_variables(b, item));
        }
        _ => {}
    }
}

/// What a frozen data class, a named tuple or a partial typed dictionary says of all its fields.
fn field_flags(node: &ast::StmtClassDef) -> DefFlags {
    let decorators = node.decorator_list.iter().filter_map(|it| it.expression.as_call_expr());
    let options = decorators.map(|call| &call.arguments).chain(node.arguments.as_deref());
    let is_set = |name: &str, to: bool| {
        let mut values = options.clone().filter_map(|all| all.find_keyword(name)?.value.as_boolean_literal_expr());
        values.any(|it| it.value == to)
    };
    let is_tuple = node.bases().iter().any(|base| last_name(base) == "NamedTuple");
    let mut flags = DefFlags::empty();
    flags.set(DefFlags::READONLY, is_tuple || is_set("frozen", true));
    flags.set(DefFlags::OPTIONAL, is_set("total", false));
    flags
}

pub(super) fn type_alias(b: &mut Builder<'_>, node: &ast::StmtTypeAlias) {
    let decl = Decl::new(Kind::TypeAlias, node.range.span(), &*node.name).typed(&*node.value);
    b.type_alias(decl.flags(visibility(last_name(&node.name))), |b| {
        type_parameters(b, node.type_params.as_deref());
        annotation(b, &node.value)
    });
}
