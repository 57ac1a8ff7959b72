//! The vocabulary that every other crate shares: what one file says ([`Facts`]) and what its
//! references mean ([`Resolution`]).
//!
//! This crate must know nothing else: no parser, no file system, no language.

mod expr;
mod facts;
mod form;
mod ids;
mod kind;
mod resolution;
mod rows;
mod tables;

pub use expr::Expr;
pub use facts::{Facts, FactsBuf};
pub use ids::{DefId, DefRef, ExprId, FileId, List, Name, RefId, ScopeId, Str};
pub use kind::{Evidence, GapKind, Kind, RelationKind, Role, ScopeKind};
pub use resolution::{Key, Lookup, Outcome, Relation, Resolution};
pub use rows::{Binding, BindingFlags, Def, DefFlags, Gap, Param, ParamFlags, Ref, Scope};
pub use tables::Tables;
