//! How a language, its standard library and its usual tools use a definition that no code names.

/// Names with blanks between them. One `*` in a name stands for any text.
#[derive(Clone, Copy)]
pub struct Names(pub(crate) &'static str);

impl Names {
    const NONE: Self = Self("");

    pub fn has(self, name: &str) -> bool {
        self.iter().any(|pattern| match pattern.split_once('*') {
            Some((head, tail)) => name.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
            None => pattern == name,
        })
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }
}

/// What it takes for a type to meet an interface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    /// It says that it does.
    Nominal,
    /// It has the methods, and its value is given the interface's type.
    Structural,
    /// It has the members that are asked of it. A field then overrides one of its base, as a method does.
    Duck,
}

pub struct Hooks {
    pub typing: Typing,
    /// The fields of a struct can be filled in a row without naming the struct.
    pub has_bare_initialisers: bool,
    /// Definitions that the runtime starts or looks up.
    pub entry_points: Names,
    /// Definitions that syntax uses: operators, loops, conversions.
    pub implicit: Names,
    /// Members that the standard library, or a framework, calls on whatever has them.
    pub protocols: Names,
    /// Methods that stand for the property whose name is in the place of the `*`.
    pub accessors: Names,
    /// What tools look up in a file that they load by its path.
    pub loaded: Names,
    /// The stems of files and folders whose variables a tool reads.
    pub settings_files: Names,
    /// The names of exports that have none of their own.
    pub anonymous: Names,
    /// Supertypes of a library that neither look for their subtypes nor call more than the `protocols`.
    pub plain_bases: Names,
    /// Functions, and the first parts of qualified paths, that call no more than the `protocols` of what they are given.
    pub plain_calls: Names,
    /// Private methods that a library's supertype can call all the same.
    pub private_hooks: Names,
    /// The outermost names of libraries' types, in a language where a project can reopen those.
    pub reopened: Names,
    /// Functions that find the subtypes of a type. With none, a type that nothing names is not found at all.
    pub scanners: Names,
    /// Types that frameworks find by their names.
    pub scanned: Names,
    /// Functions that find a definition by a string.
    pub reflection: Names,
    /// How code starts to look up one of its own type's members by a value.
    pub member_lookups: Names,
    /// The same for one of its own file's definitions.
    pub file_lookups: Names,
}

impl Hooks {
    /// What holds for a language that declares nothing.
    pub(crate) const UNDECLARED: Self = Self {
        typing: Typing::Nominal,
        has_bare_initialisers: false,
        entry_points: Names("main"),
        implicit: Names("__*"),
        protocols: Names::NONE,
        accessors: Names::NONE,
        loaded: Names::NONE,
        settings_files: Names::NONE,
        anonymous: Names::NONE,
        plain_bases: Names::NONE,
        plain_calls: Names::NONE,
        private_hooks: Names::NONE,
        reopened: Names::NONE,
        scanners: Names::NONE,
        scanned: Names::NONE,
        reflection: Names::NONE,
        member_lookups: Names::NONE,
        file_lookups: Names::NONE,
    };
}
