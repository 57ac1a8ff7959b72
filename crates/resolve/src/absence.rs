//! Why a reference means nothing: what was sought, and what could supply it out of the resolver's sight.

use rutter_model::DefRef;

/// What could give a name that no lookup finds. A greater one leaves more doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Supplier {
    Nothing,
    /// Something seldom met, such as generated code or a library's ambient declarations.
    Rare,
    /// For a name, a standard library of which only those names are known that a project is likely to define as well.
    /// For a member, something that adds a few, such as a decorator.
    Standard,
    /// A library, a macro or code that adds members at run time.
    Likely,
    /// The language itself has the name.
    Language,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sought {
    /// A bare name. If `needs_import`, a definition in another file serves only once it is imported.
    Name {
        needs_import: bool,
    },
    /// A member of a type or an object, which is the project's `symbol` if it has one. If `has_mixins`, it may
    /// come from another supertype of some subtype.
    Member {
        owner: String,
        symbol: Option<DefRef>,
        receiver: Receiver,
        has_mixins: bool,
    },
    /// A method of a value whose type is not known.
    Method,
    /// A member of a module or a namespace. If `is_hidden`, the module has it and does not export it.
    Export {
        module: String,
        is_hidden: bool,
    },
    Module,
}

/// How sure it is that a value has no members but those of its inferred type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// The compiler goes by that type.
    Checked,
    /// It is that type itself, or `this`, in a language where members are found at run time or types are narrowed.
    Own,
    /// Any other value in such a language.
    Inferred,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Absence {
    pub sought: Sought,
    /// Never [`Supplier::Language`].
    pub supplier: Supplier,
    /// Any file in the folder of its package, or of its type, could define it.
    pub is_of_package: bool,
    /// It was sought in a namespace, to which generated code may add.
    pub is_of_namespace: bool,
    /// Root-relative paths, less any extension, at which a file that the index lacks would supply it.
    pub stems: Vec<String>,
    /// Pieces of text by which a file shows that it tests for the name, or makes it at run time.
    pub guards: Vec<String>,
}

/// What a call has to suit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callees {
    /// Every overload. A type stands for its primary constructor.
    pub functions: Vec<DefRef>,
    pub arity: Arity,
}

/// What a language makes of a call with more or fewer arguments than there are parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    Exact,
    /// It drops those that no parameter takes.
    AtLeast,
    /// It also leaves a parameter that is given nothing undefined.
    Any,
}

/// A mark by which code says that a fault near it is meant.
#[derive(Clone, Copy, Debug)]
pub struct Excuse {
    pub text: &'static str,
    /// How many lines above the fault it may stand.
    pub above: u32,
    pub below: u32,
}

impl Excuse {
    /// One that holds for a whole file.
    pub(crate) const fn anywhere(text: &'static str) -> Self {
        Self { text, above: u32::MAX, below: u32::MAX }
    }
}
