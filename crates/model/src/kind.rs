//! The small closed sets that rows store as one byte.

macro_rules! byte_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that users see.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The inverse of `as_str`.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The inverse of `as u8`. A byte out of range reads as the first variant.
            #[inline]
            pub fn from_byte(byte: u8) -> Self {
                Self::ALL.get(usize::from(byte)).copied().unwrap_or(Self::ALL[0])
            }
        }
    };
}
pub(crate) use byte_enum;

byte_enum! {
    /// What a definition is.
    Kind {
        Function = "function",
        Method = "method",
        Constructor = "constructor",
        Macro = "macro",
        Class = "class",
        Struct = "struct",
        Enum = "enum",
        Interface = "interface",
        Trait = "trait",
        TypeAlias = "type",
        Module = "module",
        Variant = "variant",
        Field = "field",
        /// A getter or setter: read like a field, with a body like a method.
        Property = "property",
        Variable = "variable",
        Constant = "constant",
        /// A way in, named by its [`Endpoint`](crate::Endpoint): an HTTP route, a gRPC method or a subscription.
        Route = "route",
        /// A name that code gives as a string: a translation key, a setting, an environment variable.
        Key = "key",
        /// A table of a database. Its columns are fields.
        Table = "table",
    }
}

impl Kind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro)
    }

    /// Whether using one runs its code, as reading a property does.
    pub fn is_executable(self) -> bool {
        self.is_callable() || self == Self::Property
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Trait | Self::TypeAlias)
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Variant | Self::Field | Self::Property | Self::Variable | Self::Constant | Self::Key)
    }
}

byte_enum! {
    /// What kind of thing holds a set of names. Blocks are not scopes: a binding has its own extent.
    ScopeKind {
        /// A file, or a module written inside one. Its members are all in that file.
        Module = "module",
        /// A package or namespace, to which any number of files add members.
        Namespace = "namespace",
        /// A class or its kin, named or not, and an object literal.
        Type = "type",
        /// Members added to a type from outside it: `impl T`, `func (t T) f()`, `void T::f()`.
        Extension = "extension",
        /// A function, a closure, or the type of one.
        Function = "function",
    }
}

byte_enum! {
    /// How a reference uses its name.
    Role {
        /// Read, written or passed on, but not called here.
        Value = "value",
        Call = "call",
        Type = "type",
        Import = "import",
        /// Named as a supertype.
        Inherit = "inherit",
    }
}

byte_enum! {
    LiteralKind {
        /// With nothing put into it. A character is one too.
        String = "string",
        Number = "number",
        Bool = "bool",
        Null = "null",
        /// Ruby's `:name`, an atom.
        Symbol = "symbol",
        Regex = "regex",
    }
}

byte_enum! {
    /// How a value is made of its parts.
    CompoundKind {
        /// Any way but those below, such as by an operator. Only the detailed mode has these.
        Other = "other",
        /// Text, one part after the other: interpolation or concatenation.
        Joined = "joined",
        /// The first part is a template, and the others fill its placeholders.
        Formatted = "formatted",
        /// A list, array, tuple or set.
        List = "list",
        /// A map, an object or a struct. Its parts are entries, or what is spread into it.
        Map = "map",
        /// A key and its value. A key that is written as a bare word is a string.
        Entry = "entry",
        /// One of the parts, by some condition.
        Either = "either",
        /// Its one part under another type: a cast, `await`, a reference, the first value of a typed variable.
        Cast = "cast",
    }
}

byte_enum! {
    /// Why part of a file gave no facts.
    GapKind {
        Unexpected = "unexpected text",
        Missing = "missing token",
        TooDeep = "nested too deeply",
        Unparsed = "not parsed",
    }
}

byte_enum! {
    /// What proves an edge.
    Evidence {
        Scope = "scope",
        Import = "import",
        Type = "type",
        /// A compiler's own index said so.
        Compiler = "compiler",
        /// A rule of the framework that the reference names.
        Framework = "framework",
    }
}

byte_enum! {
    /// An edge between two definitions that has no site of its own.
    RelationKind {
        Inherits = "inherits",
        Implements = "implements",
        Overrides = "overrides",
        /// From a prototype or an overload signature to the definition that has the body.
        Declares = "declares",
    }
}
