//! What a schema or a migration does to a database.

use std::fmt;

use crate::Shared;
use crate::kind::byte_enum;

byte_enum! {
    Verb {
        Add = "add",
        Drop = "drop",
        Rename = "rename",
    }
}

/// In facts, it is the name of an [`Expr::Named`](crate::Expr::Named) around the global name of its subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alteration {
    pub verb: Verb,
    pub table: String,
    /// Empty if it concerns the table itself.
    pub column: String,
    /// The type of what is added, the new name of what is renamed, or the column to drop if there is none of the first name.
    pub detail: String,
}

impl Alteration {
    /// The framework of the references that SQL makes.
    pub const SQL: &str = "SQL";

    pub fn new(verb: Verb, table: &str, column: &str, detail: &str) -> Self {
        Self { verb, table: table.into(), column: column.into(), detail: detail.into() }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.splitn(4, '\t');
        Some(Self::new(Verb::named(parts.next()?)?, parts.next()?, parts.next()?, parts.next()?))
    }

    pub fn subject(&self) -> Shared<'_> {
        if self.column.is_empty() { Shared::Table(&self.table) } else { Shared::Column(&self.table, &self.column) }
    }
}

impl fmt::Display for Alteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}\t{}\t{}", self.verb.as_str(), self.table, self.column, self.detail)
    }
}

/// If a file is a migration, the end of its path that puts it in order. A migration runs against the database as it was then.
pub fn migration_name(path: &str) -> Option<&str> {
    let is_numbered = |name: &str| name.trim_start_matches(['V', 'v']).starts_with(|c: char| c.is_ascii_digit());
    let is_home = |name: &str| {
        let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
        matches!(&*stem, "migrate" | "migration" | "migrations" | "post_migrate" | "alembic")
    };
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let parent = folder.rsplit('/').next().unwrap_or(folder);
    let name = if !is_numbered(file) && is_numbered(parent) { &path[folder.len() - parent.len()..] } else { file };
    (path.split('/').any(is_home) || is_numbered(file) && file.ends_with(".sql")).then_some(name)
}
