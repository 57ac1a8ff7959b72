//! Why a symbol may be used though no code names it.

use rutter_graph::View;
use rutter_model::DefRef;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unnamed {
    /// The runtime starts it.
    EntryPoint,
    /// A tool loads its file by the path.
    Loaded,
    Test,
    /// Syntax uses it: an operator, a loop, a conversion.
    Implicit,
    Decorated,
    /// A framework defines it.
    Derived,
    Overrides(DefRef),
    /// It is marked as overriding what the project does not hold.
    OverridesLibrary,
    /// Its type, or one that its type is mixed into, extends a library's.
    LibraryBase,
    /// It is added to a type or a module of a library's.
    Patch,
    /// The standard library calls members of this name.
    Protocol,
    /// Its type may meet the interface that has this member, without saying so.
    Meets(DefRef),
    /// Its object, type or module is handed on as a whole.
    GivenToLibrary,
    /// It is, or stands for, a field that is read by reflection, or a variant that is made from its value.
    Serialised,
    Scanned,
    /// Code puts together names of this pattern, or of any if it is empty.
    Computed(String),
    /// For a type, a member that may be used without the type's name. For a method, one that overrides it.
    NeededFor(DefRef),
    /// It takes the place of this one on another platform, or in another build.
    Twin(DefRef),
    UsesNotRead,
    Unfinished,
}

impl Unnamed {
    /// Whether the language or a library is known to ask for it by this very name.
    pub fn fixes_name(&self) -> bool {
        matches!(self, Self::EntryPoint | Self::Implicit | Self::OverridesLibrary | Self::Protocol | Self::Patch)
    }

    pub fn describe(&self, view: &View) -> String {
        let place = |it: &DefRef| {
            format!("{} ({}:{})", view.facts(it.file).qualified_name(it.def), view.path(it.file), view.def(*it).line)
        };
        let fixed = match self {
            Self::EntryPoint => "it is an entry point",
            Self::Loaded => "a tool may load its file by the path",
            Self::Test => "it is test code, which a runner may call",
            Self::Implicit => "its uses are implicit, and spell no name",
            Self::Decorated => "it is decorated, so a framework may call it",
            Self::Derived => "a framework defines it, and may use it",
            Self::OverridesLibrary => "it overrides a method outside the project, through which it may be called",
            Self::LibraryBase => "a library's supertype may use it",
            Self::Patch => "it adds to a library's type or module, which may use it",
            Self::Protocol => "libraries call members of that name implicitly",
            Self::GivenToLibrary => "what holds it is handed on as a whole, so a library may use it",
            Self::Serialised => "it may be reached by reflection, or by its place or value",
            Self::Scanned => "a framework may find it by scanning",
            Self::Computed(pattern) if pattern.is_empty() => "it may be looked up by a computed name",
            Self::UsesNotRead => "uses are not read in its language",
            Self::Unfinished => "the index is not finished",
            Self::Overrides(base) => return format!("it overrides {}", place(base)),
            Self::Meets(member) => return format!("it may be called as {}", place(member)),
            Self::Computed(pattern) => return format!("code puts together names like {pattern}"),
            Self::NeededFor(other) => return format!("it is needed for {}", place(other)),
            Self::Twin(twin) => return format!("in another build it may stand for {}", place(twin)),
        };
        fixed.into()
    }
}
