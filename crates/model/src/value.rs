//! How a value is written: a literal, or something made of other values.
//!
//! Such an expression also says what it is *like*, and [`Facts::expr`](crate::Facts::expr) gives only that. So types are
//! worked out as if `"a"` were any string, and only a reader who asks for [`Facts::value`](crate::Facts::value) sees the `a`.

use crate::{CompoundKind, List, LiteralKind, Str};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// As written, escapes too, but without quotes or the mark of a symbol.
    Literal(LiteralKind, Str),
    Compound(CompoundKind, List),
}
