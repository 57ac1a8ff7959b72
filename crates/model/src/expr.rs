//! The small expression language into which every language's values and types are translated.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{CompoundKind, ExprId, List, LiteralKind, ScopeId, Str, Value};

/// Just enough of an expression or a type to work out what it names.
///
/// Whether it is read as a value or as a type depends on where it stands: [`Expr::Of`] and
/// [`Expr::TypeOf`] cross between the two. [`ExprId::NONE`] reads as [`Expr::Unknown`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    Unknown,
    /// A name, looked up from `scope` at byte offset `at`.
    Name {
        name: Str,
        scope: ScopeId,
        at: u32,
    },
    /// `base.name`
    Member {
        base: ExprId,
        name: Str,
    },
    /// `base::name`, where `base` can only be a type, module or namespace.
    Path {
        base: ExprId,
        name: Str,
    },
    Call {
        callee: ExprId,
        args: List,
    },
    /// `new ty(args)`
    New {
        ty: ExprId,
        args: List,
    },
    /// `base<args>`
    Apply {
        base: ExprId,
        args: List,
    },
    /// `base[args]`: an element of a value, or a generic type applied.
    Index {
        base: ExprId,
        args: List,
    },
    /// The result of `base.method()` if there is such a method, else `base`: `await`, `*`, `?`.
    Unwrap {
        base: ExprId,
        method: Str,
    },
    /// What a loop over the operand yields.
    Element(ExprId),
    /// The part at `index` when `base` is taken apart.
    Item {
        base: ExprId,
        index: u32,
    },
    /// The part named `field` when `base` matches the pattern `variant(..)`.
    Unpack {
        base: ExprId,
        variant: ExprId,
        field: Str,
    },
    Tuple(List),
    /// Any one of these: a union type, or the arms of a conditional.
    Union(List),
    /// All of these at once: an intersection type, or several bounds.
    All(List),
    /// `base`, known not to be like the value `excluded`.
    Without {
        base: ExprId,
        excluded: ExprId,
    },
    /// A closure, or a function type.
    Function(ScopeId),
    /// A closure's parameter, whose type comes from where the closure goes.
    Parameter {
        closure: ScopeId,
        index: u32,
    },
    /// An object literal, or an anonymous type.
    Record(ScopeId),
    /// The receiver of the method around this scope; as a type, `Self`.
    This(ScopeId),
    /// The same receiver, with lookup starting at its supertypes.
    Super(ScopeId),
    /// A value of this type.
    Of(ExprId),
    /// The type of this value.
    TypeOf(ExprId),
    /// The module that an import spells this way, as seen from `scope`.
    Module {
        specifier: Str,
        scope: ScopeId,
    },
    /// A namespace by its full dotted path; the empty path is the global one.
    Namespace(Str),
    /// A type of the language's prelude, whatever the name means in the file.
    Builtin(Str),
    /// A named argument.
    Named {
        name: Str,
        value: ExprId,
    },
    /// An argument that stands for any number of them.
    Spread(ExprId),
    /// A setting's value in a manifest.
    Text(Str),
    /// The definition of another file, or of this one, that a framework has found: the `ordinal`-th called `name`.
    /// With no name, it is the file.
    Symbol {
        file: Str,
        name: Str,
        ordinal: u32,
    },
    /// What any file binds globally under this name, such as a translation key.
    Global(Str),
    /// The route that fits this [`Endpoint`](crate::Endpoint) best.
    Request(Str),
}

/// A field of an expression that names a row.
pub(crate) enum Operand<'e> {
    Expr(&'e mut ExprId),
    List(&'e mut List),
    Str(&'e mut Str),
    Scope(ScopeId),
}

impl Expr {
    #[inline]
    fn each_operand(&mut self, mut visit: impl FnMut(Operand<'_>)) {
        match self {
            Self::Unknown => {}
            Self::Name { name, scope, .. } | Self::Module { specifier: name, scope } => {
                visit(Operand::Str(name));
                visit(Operand::Scope(*scope));
            }
            Self::Member { base, name }
            | Self::Path { base, name }
            | Self::Unwrap { base, method: name }
            | Self::Named { name, value: base } => {
                visit(Operand::Expr(base));
                visit(Operand::Str(name));
            }
            Self::Call { callee: base, args }
            | Self::New { ty: base, args }
            | Self::Apply { base, args }
            | Self::Index { base, args } => {
                visit(Operand::Expr(base));
                visit(Operand::List(args));
            }
            Self::Element(base)
            | Self::Item { base, .. }
            | Self::Of(base)
            | Self::TypeOf(base)
            | Self::Spread(base) => {
                visit(Operand::Expr(base));
            }
            Self::Unpack { base, variant, field } => {
                visit(Operand::Expr(base));
                visit(Operand::Expr(variant));
                visit(Operand::Str(field));
            }
            Self::Without { base, excluded } => {
                visit(Operand::Expr(base));
                visit(Operand::Expr(excluded));
            }
            Self::Tuple(items) | Self::Union(items) | Self::All(items) => visit(Operand::List(items)),
            Self::Function(scope)
            | Self::Parameter { closure: scope, .. }
            | Self::Record(scope)
            | Self::This(scope)
            | Self::Super(scope) => visit(Operand::Scope(*scope)),
            Self::Namespace(text)
            | Self::Builtin(text)
            | Self::Text(text)
            | Self::Global(text)
            | Self::Request(text) => visit(Operand::Str(text)),
            Self::Symbol { file, name, .. } => {
                visit(Operand::Str(file));
                visit(Operand::Str(name));
            }
        }
    }
}

/// An [`Expr`] or a [`Value`] as stored: a tag and three words.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub(crate) struct Packed([u32; 4]);

/// The tags of the kinds of value start here. Their first word is what they are like.
const LITERAL: u32 = 40;
const COMPOUND: u32 = 48;

impl Packed {
    pub(crate) fn of_value(value: Value, like: ExprId) -> Self {
        Self(match value {
            Value::Literal(kind, text) => [LITERAL + kind as u32, like.0, text.0, 0],
            Value::Compound(kind, parts) => [COMPOUND + kind as u32, like.0, parts.start, parts.len],
        })
    }

    #[inline]
    pub(crate) fn like(self) -> Option<ExprId> {
        (self.0[0] >= LITERAL).then_some(ExprId(self.0[1]))
    }

    /// What a value is like is never a value itself, so a replacement is seen through by `plain`.
    pub(crate) fn with_plain_like(self, plain: impl FnOnce(ExprId) -> ExprId) -> Self {
        self.value().zip(self.like()).map_or(self, |(value, like)| Self::of_value(value, plain(like)))
    }

    #[inline]
    pub(crate) fn value(self) -> Option<Value> {
        let [tag, _, start, len] = self.0;
        match tag {
            ..LITERAL => None,
            LITERAL..COMPOUND => Some(Value::Literal(LiteralKind::from_byte((tag - LITERAL) as u8), Str(start))),
            COMPOUND.. => Some(Value::Compound(CompoundKind::from_byte((tag - COMPOUND) as u8), List { start, len })),
        }
    }

    /// The same after `visit` has seen, and perhaps changed, each operand.
    #[inline]
    pub(crate) fn map_operands(self, mut visit: impl FnMut(Operand<'_>)) -> Self {
        let Some((mut value, mut like)) = self.value().zip(self.like()) else {
            let mut expr = Expr::from(self);
            expr.each_operand(visit);
            return expr.into();
        };
        visit(Operand::Expr(&mut like));
        match &mut value {
            Value::Literal(_, text) => visit(Operand::Str(text)),
            Value::Compound(_, parts) => visit(Operand::List(parts)),
        }
        Self::of_value(value, like)
    }
}

impl From<Expr> for Packed {
    #[inline]
    fn from(expr: Expr) -> Self {
        Self(match expr {
            Expr::Unknown => [0; 4],
            Expr::Name { name, scope, at } => [1, name.0, scope.0, at],
            Expr::Member { base, name } => [2, base.0, name.0, 0],
            Expr::Path { base, name } => [3, base.0, name.0, 0],
            Expr::Call { callee, args } => [4, callee.0, args.start, args.len],
            Expr::New { ty, args } => [5, ty.0, args.start, args.len],
            Expr::Apply { base, args } => [6, base.0, args.start, args.len],
            Expr::Index { base, args } => [7, base.0, args.start, args.len],
            Expr::Unwrap { base, method } => [8, base.0, method.0, 0],
            Expr::Element(base) => [9, base.0, 0, 0],
            Expr::Item { base, index } => [10, base.0, index, 0],
            Expr::Unpack { base, variant, field } => [11, base.0, variant.0, field.0],
            Expr::Tuple(items) => [12, 0, items.start, items.len],
            Expr::Union(items) => [13, 0, items.start, items.len],
            Expr::All(items) => [14, 0, items.start, items.len],
            Expr::Function(scope) => [15, scope.0, 0, 0],
            Expr::Parameter { closure, index } => [16, closure.0, index, 0],
            Expr::Record(scope) => [17, scope.0, 0, 0],
            Expr::This(scope) => [18, scope.0, 0, 0],
            Expr::Super(scope) => [19, scope.0, 0, 0],
            Expr::Of(ty) => [20, ty.0, 0, 0],
            Expr::TypeOf(value) => [21, value.0, 0, 0],
            Expr::Module { specifier, scope } => [22, specifier.0, scope.0, 0],
            Expr::Namespace(path) => [23, path.0, 0, 0],
            Expr::Builtin(name) => [24, name.0, 0, 0],
            Expr::Named { name, value } => [25, name.0, value.0, 0],
            Expr::Spread(value) => [26, value.0, 0, 0],
            Expr::Text(text) => [27, text.0, 0, 0],
            Expr::Without { base, excluded } => [28, base.0, excluded.0, 0],
            Expr::Symbol { file, name, ordinal } => [29, file.0, name.0, ordinal],
            Expr::Global(name) => [30, name.0, 0, 0],
            Expr::Request(endpoint) => [31, endpoint.0, 0, 0],
        })
    }
}

impl From<Packed> for Expr {
    #[inline]
    fn from(Packed([tag, a, b, c]): Packed) -> Self {
        let list = List { start: b, len: c };
        match tag {
            1 => Self::Name { name: Str(a), scope: ScopeId(b), at: c },
            2 => Self::Member { base: ExprId(a), name: Str(b) },
            3 => Self::Path { base: ExprId(a), name: Str(b) },
            4 => Self::Call { callee: ExprId(a), args: list },
            5 => Self::New { ty: ExprId(a), args: list },
            6 => Self::Apply { base: ExprId(a), args: list },
            7 => Self::Index { base: ExprId(a), args: list },
            8 => Self::Unwrap { base: ExprId(a), method: Str(b) },
            9 => Self::Element(ExprId(a)),
            10 => Self::Item { base: ExprId(a), index: b },
            11 => Self::Unpack { base: ExprId(a), variant: ExprId(b), field: Str(c) },
            12 => Self::Tuple(list),
            13 => Self::Union(list),
            14 => Self::All(list),
            15 => Self::Function(ScopeId(a)),
            16 => Self::Parameter { closure: ScopeId(a), index: b },
            17 => Self::Record(ScopeId(a)),
            18 => Self::This(ScopeId(a)),
            19 => Self::Super(ScopeId(a)),
            20 => Self::Of(ExprId(a)),
            21 => Self::TypeOf(ExprId(a)),
            22 => Self::Module { specifier: Str(a), scope: ScopeId(b) },
            23 => Self::Namespace(Str(a)),
            24 => Self::Builtin(Str(a)),
            25 => Self::Named { name: Str(a), value: ExprId(b) },
            26 => Self::Spread(ExprId(a)),
            27 => Self::Text(Str(a)),
            28 => Self::Without { base: ExprId(a), excluded: ExprId(b) },
            29 => Self::Symbol { file: Str(a), name: Str(b), ordinal: c },
            30 => Self::Global(Str(a)),
            31 => Self::Request(Str(a)),
            _ => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tag_survives_packing() {
        for tag in 1..=31 {
            let expr = Expr::from(Packed([tag, 5, 6, 7]));
            assert_ne!(expr, Expr::Unknown);
            assert_eq!(Packed::from(expr).0[0], tag);
            assert_eq!(Expr::from(Packed::from(expr)), expr);
        }
    }
}
