//! The vocabulary that every other crate shares: what one file says ([`Facts`]) and what its
//! references mean ([`Resolution`]).
//!
//! This crate must know nothing else: no parser, no file system, and of a language only its name.

mod details;
mod endpoint;
mod expr;
mod facts;
mod finish;
mod form;
mod ids;
mod kind;
mod language;
pub mod packed;
mod reopen;
mod resolution;
pub mod roots;
mod rows;
mod schema;
mod shared;
mod tables;
mod value;

pub use details::{Contract, Detailed, Details, Fault, Word, WordKind, Written, WrittenParam};
pub use endpoint::{Endpoint, Fit, Protocol};
pub use expr::Expr;
pub use facts::{Facts, FactsBuf};
pub use ids::{DefId, DefRef, ExprId, FileId, List, Name, PathId, RefId, ScopeId, Span, Str};
pub use kind::{CompoundKind, Evidence, GapKind, Kind, LiteralKind, RelationKind, Role, ScopeKind};
pub use language::LanguageId;
pub use packed::Rows;
pub use resolution::{Key, Lookup, Outcome, Relation, Resolution};
pub use rows::{Assignment, Binding, BindingFlags, Decorator, Def, DefFlags, Gap, Param, ParamFlags, Ref, Scope};
pub use schema::{Alteration, Verb, migration_name};
pub use shared::{Listing, Shared};
pub use tables::Tables;
pub use value::Value;
