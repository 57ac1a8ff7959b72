//! The rows of a file's facts, whose every field is a `u32`. Lines count from 1; offsets are bytes of the decoded text.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{DefId, ExprId, GapKind, Kind, List, Role, ScopeId, ScopeKind, Str};

macro_rules! flags {
    ($(#[$doc:meta])* $name:ident: $bits:ty { $($body:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
        #[repr(transparent)]
        pub struct $name($bits);

        bitflags::bitflags! {
            impl $name: $bits { $($body)* }
        }
    };
}

/// A symbol: something that a person would name and look for. Locals are only [`Binding`]s.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Def {
    pub name: Str,
    /// The owner as written on a member defined outside its type: `T` in `impl T` or `void T::f()`.
    pub qualifier: Str,
    /// The header on one line, without the body.
    pub signature: Str,
    /// The first paragraph of its documentation, without comment marks.
    pub doc: Str,
    /// The definition whose text encloses this one.
    pub parent: DefId,
    /// The scope of its parameters or members, if it has any.
    pub scope: ScopeId,
    /// The line of its name.
    pub line: u32,
    /// The first line, decorators and attributes included but not the comment above them.
    pub start_line: u32,
    pub end_line: u32,
    pub start: u32,
    pub end: u32,
    /// A hash of its tokens other than its own name: blind to layout, comments, a rename and a move.
    pub shape: u32,
    /// The framework that makes it, if no text does. It then has lines, but no offsets.
    pub framework: Str,
    pub flags: DefFlags,
    pub(crate) kind: u32,
}

impl Def {
    /// Notes store a [`Def::shape`] with this number, so it must grow whenever the same code gets another shape.
    pub const SHAPE_VERSION: u32 = 2;

    pub fn new(kind: Kind, name: Str) -> Self {
        Self {
            name,
            qualifier: Str::NONE,
            signature: Str::NONE,
            doc: Str::NONE,
            parent: DefId::NONE,
            scope: ScopeId::NONE,
            line: 0,
            start_line: 0,
            end_line: 0,
            start: 0,
            end: 0,
            shape: 0,
            framework: Str::NONE,
            flags: DefFlags::empty(),
            kind: kind as u32,
        }
    }

    pub fn kind(&self) -> Kind {
        Kind::from_byte(self.kind as u8)
    }

    pub fn is_derived(&self) -> bool {
        self.framework != Str::NONE
    }
}

flags! {
    DefFlags: u32 {
        /// Code outside its module or package may use it.
        const PUBLIC = 1;
        /// Only its own type may use it or, outside a type, its own file (C's `static`).
        const PRIVATE = 1 << 1;
        /// A member of the type and not of its instances.
        const STATIC = 1 << 2;
        /// A prototype or overload signature, whose body is elsewhere.
        const DECLARATION = 1 << 3;
        /// It has no body because subtypes supply one.
        const ABSTRACT = 1 << 4;
        /// Marked as overriding, perhaps something outside the project.
        const OVERRIDE = 1 << 5;
        /// A test, or inside a test module.
        const TEST = 1 << 6;
        /// Defined inside a function.
        const LOCAL = 1 << 7;
        /// A free function that is called as a method of its first parameter.
        const EXTENSION = 1 << 8;
        /// One of several parts of a type: a partial class, or one that the language lets code reopen.
        const PARTIAL = 1 << 9;
        /// It has a decorator or annotation, through which a framework may call it.
        const DECORATED = 1 << 10;
        /// A C++ method that leaves its receiver unchanged, and may overload one that does not.
        const CONST = 1 << 11;
        /// Compiled only under some condition (`cfg`, `#if`), so that it may have a twin.
        const CONDITIONAL = 1 << 12;
        /// Its subtypes may use it, wherever they are. It is then not [`Self::PUBLIC`].
        const PROTECTED = 1 << 13;
        /// A call of it gives something to await: `async`, `suspend`.
        const ASYNC = 1 << 14;
        /// A field, property or variable that cannot be assigned again.
        const READONLY = 1 << 15;
        /// A field that whoever builds its type may leave out, since it is optional or has a default.
        const OPTIONAL = 1 << 16;
        /// A member of an interface that any value with the right members meets, whether or not it says so.
        const STRUCTURAL = 1 << 17;
    }
}

impl DefFlags {
    /// Whether code outside the project could use it.
    pub fn is_exposed(self) -> bool {
        self.intersects(Self::PUBLIC | Self::PROTECTED)
    }
}

/// A set of names, with the signature of the function or type that holds them.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Scope {
    pub parent: ScopeId,
    /// The definition that it belongs to. A closure or an anonymous type has none.
    pub def: DefId,
    /// A namespace's full path, joined by dots; or the name of the type that an extension extends.
    pub path: Str,
    /// For an extension, the type that it extends. For a closure, where it goes: the call that
    /// takes it as an argument, or a value of the type that it must have.
    pub subject: ExprId,
    /// The value that a function returns, declared or inferred.
    pub result: ExprId,
    /// A function's parameters, or those of a type's primary constructor.
    pub params: List,
    /// The type parameters in order, as [`Expr::Name`](crate::Expr::Name)s.
    pub generics: List,
    /// The supertypes in order; for an extension, the trait that it implements.
    pub supers: List,
    pub(crate) kind: u32,
}

impl Scope {
    pub fn new(kind: ScopeKind, parent: ScopeId) -> Self {
        Self {
            parent,
            def: DefId::NONE,
            path: Str::NONE,
            subject: ExprId::NONE,
            result: ExprId::NONE,
            params: List::default(),
            generics: List::default(),
            supers: List::default(),
            kind: kind as u32,
        }
    }

    pub fn kind(&self) -> ScopeKind {
        ScopeKind::from_byte(self.kind as u8)
    }
}

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Param {
    pub name: Str,
    /// A value of its declared type. For a variadic parameter, that of one argument.
    pub value: ExprId,
    pub flags: ParamFlags,
    /// Its place among the parameters of its function.
    pub index: u32,
}

impl Param {
    /// The name of an argument that fills the last parameter: a closure written after the parentheses.
    pub const TRAILING: &str = "<last>";
    /// The index of a closure's receiver, which is not among its parameters.
    pub const RECEIVER_INDEX: u32 = u32::MAX;
}

flags! {
    ParamFlags: u32 {
        const OPTIONAL = 1;
        /// Takes any number of positional arguments.
        const VARIADIC = 1 << 1;
        /// Takes any number of named arguments.
        const KEYWORDS = 1 << 2;
        const KEYWORD_ONLY = 1 << 3;
        /// Filled by the receiver in a method call: `self`, `cls`, an extension's `this`.
        const RECEIVER = 1 << 4;
        const POSITIONAL_ONLY = 1 << 5;
        /// The function may change what its caller passed: `&mut`, `ref`, `out`.
        const MUTABLE = 1 << 6;
    }
}

/// One meaning of a name in a scope: a definition, an import, a parameter or an assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Binding {
    /// [`Binding::WILDCARD`] brings in every member of `value`.
    pub name: Str,
    pub scope: ScopeId,
    /// It certainly holds for offsets in `from..until`, unless a later binding hides it.
    pub from: u32,
    /// The end of its block, or `u32::MAX` for the rest of the scope.
    pub until: u32,
    pub def: DefId,
    /// A variable's value, what an import names, an alias's type, or a type parameter's bound.
    pub value: ExprId,
    pub flags: BindingFlags,
}

impl Binding {
    pub const WILDCARD: &str = "*";
    /// The name under which a type's constructors are bound.
    pub const CONSTRUCTOR: &str = "<new>";
    /// The name under which a function binds the value whose members its body sees by their bare names.
    pub const RECEIVER: &str = "<this>";
    /// The name under which a type binds an object whose members are reached through the type.
    pub const COMPANION: &str = "<companion>";
}

flags! {
    BindingFlags: u32 {
        /// Found where a value is expected.
        const VALUE = 1;
        /// Found where a type, module or namespace is expected.
        const TYPE = 1 << 1;
        /// Another name for whatever `value` names: an import or a re-export.
        const ALIAS = 1 << 2;
        /// Other modules see it, in languages where that must be said.
        const EXPORTED = 1 << 3;
        /// Only other modules see it: `export { a as b }`.
        const EXPORT_ONLY = 1 << 4;
        /// It may still hold after its block ends, like an assignment in one arm of an `if`.
        const ESCAPES = 1 << 5;
        /// `value` comes from a written type, which outranks values inferred from assignments.
        const DECLARED = 1 << 6;
        const TYPE_PARAMETER = 1 << 7;
        /// A narrower type for a variable that is bound elsewhere.
        const NARROWED = 1 << 8;
        /// A wildcard that brings in only what is exported, in a language where a path may reach more.
        const EXPORTS_ONLY = 1 << 9;
        /// A variable that a call may mean, in a language that keeps functions and variables apart.
        const CALLABLE = 1 << 10;
        /// Any file of any language finds it, through [`Expr::Global`](crate::Expr::Global).
        const GLOBAL = 1 << 11;
    }
}

/// One use of a name.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Ref {
    /// The token as written: `send` in `pool.get().send(x)`.
    pub name: Str,
    /// The whole call for a call; otherwise the expression that ends in `name`.
    pub expr: ExprId,
    /// The innermost definition around it.
    pub within: DefId,
    pub line: u32,
    /// The byte offset of the token in its line.
    pub column: u32,
    /// The framework whose rule says what it means, if any.
    pub framework: Str,
    /// A [`Role`], [`Ref::WRITE`] and [`Ref::IMPLICIT`].
    pub(crate) role: u32,
}

impl Ref {
    const WRITE: u32 = 1 << 3;
    const IMPLICIT: u32 = 1 << 4;
    const FLAGS: u32 = Self::WRITE | Self::IMPLICIT;

    pub fn new(role: Role, name: Str, expr: ExprId) -> Self {
        Self { name, expr, within: DefId::NONE, line: 0, column: 0, framework: Str::NONE, role: role as u32 }
    }

    pub fn role(&self) -> Role {
        Role::from_byte((self.role & !Self::FLAGS) as u8)
    }

    pub fn set_role(&mut self, role: Role) {
        self.role = self.role & Self::FLAGS | role as u32;
    }

    /// Whether what it names is assigned here.
    pub fn is_write(&self) -> bool {
        self.role & Self::WRITE != 0
    }

    pub fn set_write(&mut self) {
        self.role |= Self::WRITE;
    }

    /// Whether no token spells its name, as none spells the method behind an operator.
    pub fn is_implicit(&self) -> bool {
        self.role & Self::IMPLICIT != 0
    }

    pub fn set_implicit(&mut self) {
        self.role |= Self::IMPLICIT;
    }
}

/// A decorator, annotation or attribute.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Decorator {
    pub def: DefId,
    /// The index of the parameter of `def` that it stands on, or [`Decorator::ON_DEF`].
    pub param: u32,
    /// Its name, or an [`Expr::Call`](crate::Expr::Call) of that if it has arguments.
    pub expr: ExprId,
    pub line: u32,
}

impl Decorator {
    pub const ON_DEF: u32 = u32::MAX;
}

/// `target = value`. The stored facts have those to a field or an element; the detailed mode has all.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Assignment {
    pub target: ExprId,
    pub value: ExprId,
    /// The innermost definition around it.
    pub within: DefId,
}

/// Lines that the parser could not make sense of.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Gap {
    pub start_line: u32,
    pub end_line: u32,
    /// The grammar's view of the fault, free of the file's own names, so that like faults group.
    pub cause: Str,
    pub(crate) kind: u32,
}

impl Gap {
    pub fn new(kind: GapKind, start_line: u32, end_line: u32, cause: Str) -> Self {
        Self { start_line, end_line, cause, kind: kind as u32 }
    }

    pub fn kind(&self) -> GapKind {
        GapKind::from_byte(self.kind as u8)
    }
}
