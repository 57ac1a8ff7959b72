//! Names that code gives as strings, and that any file of any language may define.

/// What an [`Expr::Global`](crate::Expr::Global) may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shared<'s> {
    Environment(&'s str),
    Setting(&'s str),
    /// A key of a catalogue or of a file of settings, by its dotted path within that file.
    Entry(&'s str),
    /// A class of a style sheet, without its dot.
    Style(&'s str),
    Table(&'s str),
    /// A table and one of its columns.
    Column(&'s str, &'s str),
}

impl<'s> Shared<'s> {
    /// Stands between global names of which the first that is defined is meant.
    pub const OR: char = '\n';

    pub fn global(self) -> String {
        match self {
            Self::Environment(name) => format!("environment:{name}"),
            Self::Setting(name) => Listing::SETTINGS.global(name),
            Self::Entry(path) => format!("entry:{path}"),
            Self::Style(class) => format!("style:{class}"),
            Self::Table(table) => format!("table:{}", table.to_lowercase()),
            Self::Column(table, column) => format!("column:{table}.{column}").to_lowercase(),
        }
    }

    /// The global name that means the first of `names` that is defined.
    pub fn first_of(names: impl IntoIterator<Item = Self>) -> String {
        let mut globals = Vec::from_iter(names.into_iter().map(Self::global));
        globals.dedup();
        globals.join(&Self::OR.to_string())
    }

    pub fn is_of_a_database(global: &str) -> bool {
        global.starts_with("table:") || global.starts_with("column:")
    }

    pub fn name(self) -> &'s str {
        match self {
            Self::Environment(name)
            | Self::Setting(name)
            | Self::Entry(name)
            | Self::Style(name)
            | Self::Table(name)
            | Self::Column(_, name) => name,
        }
    }
}

/// A kind of global name that a project may list in full, so that one which it lacks is a mistake. It is the noun that users read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing<'s>(pub &'s str);

impl<'s> Listing<'s> {
    pub const SETTINGS: Listing<'static> = Listing("setting");
    pub const TEMPLATES: Listing<'static> = Listing("template");
    pub const TRANSLATIONS: Listing<'static> = Listing("translation key");

    /// The kind of a global name, and the name as code gives it.
    pub fn of(global: &'s str) -> Option<(Self, &'s str)> {
        let (kind, name) = global.split(Shared::OR).next()?.split_once(':')?;
        Some((Self(kind), name))
    }

    pub fn global(self, name: &str) -> String {
        format!("{}:{name}", self.0)
    }

    /// The global name by which the files that list such names are found.
    pub fn listed(self) -> String {
        self.global("")
    }

    /// The same for the files which show that a library has such names too: those whose [`Self::group`] this is, or with none any.
    pub fn foreign(self, group: &str) -> String {
        self.global(&format!("{group}*"))
    }

    /// `admin` in `admin:index` and in `admin/base.html`.
    pub fn group(name: &str) -> &str {
        name.split([':', '.', '/']).next().unwrap_or(name)
    }
}
