//! What a language must tell the engine. The engine itself never asks which language it is resolving.

use std::borrow::Cow;

use rutter_model::{ExprId, Facts, Key, Name, Relation};

use crate::engine::{Bound, Engine, Fit};
use crate::ty::{File, Meaning, Place, Qualified, Ty, Want};

/// The choices that are plain data. Type and method names are those of the language's prelude.
pub(crate) struct Traits {
    /// A method's body sees the members of its type by their bare names.
    pub(crate) implicit_this: bool,
    /// A class body is code, which sees what it has bound so far.
    pub(crate) class_body_is_code: bool,
    /// Objects gain members at run time, so a member that is not found may still be the project's.
    pub(crate) dynamic: bool,
    pub(crate) overloading: Overloading,
    /// A variable never hides a function of the same name.
    pub(crate) separate_functions: bool,
    /// Functions and closures may have a receiver, whose members and extensions they see by their bare names.
    pub(crate) implicit_receivers: bool,
    /// A type has the members of its companion objects.
    pub(crate) companions: bool,
    /// A type's own methods and those of its instances never stand in for each other.
    pub(crate) separate_statics: bool,
    /// Extension functions overload each other, and apply where no member takes the arguments.
    pub(crate) extension_overloads: bool,
    /// The labels of a function's parameters are part of its name.
    pub(crate) labels: bool,
    /// What an extension adds to a type, members and supertypes alike, is as much the type's own as the rest.
    pub(crate) open_types: bool,
    /// Properties of one name may be different things, among which [`Rules::narrow`] chooses.
    pub(crate) twin_properties: bool,
    /// What a library declares has a type of that library's, unless it is generic in one that it was given.
    pub(crate) typed_libraries: bool,
    /// Calling a library's capitalised name makes a value of the type with that name.
    pub(crate) capitalised_constructors: bool,
    /// Other modules see only the bindings that are marked as exported.
    pub(crate) explicit_exports: bool,
    /// A module written inside another does not see the names of that one.
    pub(crate) closed_modules: bool,
    /// What a wildcard takes the members of is never a value.
    pub(crate) wildcards_name_types: bool,
    /// The name under which a module exports a value whose members are its own.
    pub(crate) whole_export: &'static str,
    /// Only the files in a type's own folder can add methods to it.
    pub(crate) extensions_in_folder: bool,
    /// Code in the namespace `a.b` sees the members of `a`.
    pub(crate) nested_namespaces: bool,
    /// Every file sees the members of the global namespace.
    pub(crate) global_namespace: bool,
    /// The arms of a conditional have one type, so one that is known speaks for the rest.
    pub(crate) uniform_arms: bool,
    /// The prelude's types that libraries offer again under the same name.
    pub(crate) imitated: &'static [&'static str],
    /// The root modules or namespaces that the prelude describes.
    pub(crate) standard_roots: &'static [&'static str],
    /// Chains of methods that lead from a collection to one element; the first that exists applies.
    pub(crate) iterate: &'static [&'static [&'static str]],
    /// A member of a nearer supertype hides one of a further supertype, whichever is written first.
    pub(crate) shallowest_member: bool,
    /// A library hands back a type of the project only from a free function that was given one, and
    /// the prelude describes each standard function that does.
    pub(crate) opaque_libraries: bool,
    /// How the type parameters are inferred through which alone a compiled library names the project's types.
    pub(crate) inference: Option<Inference>,
    /// The method behind `value[index]`.
    pub(crate) index: &'static str,
    /// The method behind `value(arguments)`.
    pub(crate) call: &'static str,
    /// The method whose result supplies the members that a type lacks.
    pub(crate) deref: &'static str,
    /// The type whose members a tuple has.
    pub(crate) tuple: &'static str,
    /// The type that every other one inherits from.
    pub(crate) top: &'static str,
    /// The prelude's types that have no subtypes, so that a library's type is never one of them.
    pub(crate) sealed: &'static [&'static str],
    /// A library may give members to any type, so one that a type lacks need not come from its supertypes.
    pub(crate) blanket_members: bool,
    /// The exports that stand for their module, and so add nothing to its qualified path.
    pub(crate) default_exports: &'static [&'static str],
    /// The paths of the functions whose result does what their first argument does.
    pub(crate) wrappers: &'static [&'static str],
    /// The paths of the functions that give the module which their first argument names.
    pub(crate) importers: &'static [&'static str],
    /// For the method behind a piece of syntax, the one that serves where a type lacks it.
    pub(crate) fallbacks: &'static [(&'static str, &'static str)],
    /// A library's generic type may hand the use of a member on to its argument, as it always may where it is `dynamic`.
    pub(crate) forwards_members: bool,
    /// The paths of the standard types that one of the project's may be without saying so, and their methods.
    pub(crate) contracts: &'static [&'static str],
    pub(crate) contract_methods: &'static [&'static str],
}

impl Traits {
    pub(crate) const DEFAULT: Self = Self {
        implicit_this: false,
        class_body_is_code: false,
        dynamic: false,
        overloading: Overloading::Signatures,
        separate_functions: false,
        implicit_receivers: false,
        companions: false,
        separate_statics: false,
        extension_overloads: false,
        labels: false,
        open_types: false,
        twin_properties: false,
        typed_libraries: false,
        capitalised_constructors: false,
        explicit_exports: false,
        closed_modules: false,
        wildcards_name_types: false,
        whole_export: "",
        extensions_in_folder: false,
        nested_namespaces: false,
        global_namespace: false,
        uniform_arms: false,
        imitated: &[],
        standard_roots: &[],
        iterate: &[],
        shallowest_member: false,
        opaque_libraries: false,
        inference: None,
        index: "",
        call: "",
        deref: "",
        tuple: "",
        top: "",
        sealed: &[],
        blanket_members: false,
        default_exports: &[],
        wrappers: &[],
        importers: &[],
        fallbacks: &[],
        forwards_members: false,
        contracts: &[],
        contract_methods: &[],
    };

    /// What the file at `path` has in common with all that may extend its types.
    pub(crate) fn extensions_within<'p>(&self, path: &'p str) -> &'p str {
        if self.extensions_in_folder { crate::paths::folder(path) } else { "" }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inference {
    /// From a method's receiver and arguments.
    FromArguments,
    /// Also for a constructor, and from the type that the result must have.
    FromContext,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overloading {
    /// A function has one body, and perhaps several signatures, of which the first that fits applies.
    Signatures,
    /// The best fit among the functions of the nearest scope that has the name.
    Hiding,
    /// The best fit among those of a type and all its supertypes.
    Inherited,
}

/// The choices that take code. A hook must reach other files only through the engine's methods.
pub(crate) trait Rules: Sync {
    fn traits(&self) -> &Traits;

    /// The module that an import at `from` spells as `specifier`.
    fn module<'a>(&self, _engine: &mut Engine<'a>, _from: Place<'a>, _specifier: &'a str) -> Meaning<'a> {
        Meaning::UNKNOWN
    }

    /// The module that a library has at `path`, for an import of `specifier`.
    fn installed<'a>(&self, engine: &mut Engine<'a>, path: &'a str, _specifier: &'a str) -> Option<Meaning<'a>> {
        engine.file(path).map(|file| engine.file_module(file))
    }

    /// A member that a module or namespace has without binding it, such as a package's submodule.
    fn implicit_member<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _of: Ty<'a>,
        _name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        None
    }

    /// False if no module has an implicit member of this name that a wildcard would pass on.
    fn may_be_implicit<'a>(&self, _engine: &mut Engine<'a>, _name: Name<'a>) -> bool {
        false
    }

    /// A member that a value has without its type declaring it under that name, such as a getter as a property.
    fn undeclared_member<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _from: File<'a>,
        _of: Ty<'a>,
        _name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        None
    }

    /// Whether what a library offers at `path` stands for a value that the project supplies.
    fn is_proxy<'a>(&self, _engine: &mut Engine<'a>, _path: Qualified) -> bool {
        false
    }

    /// Whether the project may give the method `name` to a library's type of which only the name is known.
    fn may_extend_foreign<'a>(&self, _engine: &mut Engine<'a>, _name: Name<'a>) -> bool {
        false
    }

    /// Whether code in `from` can call an extension function as a method.
    fn sees_extension<'a>(&self, _engine: &mut Engine<'a>, _from: File<'a>, _function: Bound<'a>) -> bool {
        true
    }

    /// A name that no scope has, and that goes before the prelude's.
    fn beyond_scopes<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _from: Place<'a>,
        _name: Name<'a>,
        _at: u32,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        None
    }

    /// Whether what seems a library's may be generated from the project, and so name its types. It `is_named` in `from` itself.
    fn may_be_generated<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _from: File<'a>,
        _path: Qualified,
        _is_named: bool,
    ) -> bool {
        false
    }

    /// Whether a library's supertype has no members that its heirs see by their bare names.
    fn gives_no_members(&self, _supertype: Ty<'_>) -> bool {
        false
    }

    /// A name that neither a scope nor the prelude has.
    fn unbound<'a>(&self, engine: &mut Engine<'a>, _from: Place<'a>, name: Name<'a>, _want: Want) -> Meaning<'a> {
        engine.external(name)
    }

    /// Whether no other file can reach a name that `file` does not export.
    fn hides_unexported<'a>(&self, _engine: &mut Engine<'a>, _file: File<'a>) -> bool {
        false
    }

    /// A bound name or a specifier as a qualified path spells it.
    fn spelling<'s>(&self, name: &'s str) -> &'s str {
        name
    }

    /// The full path of the namespace that the file at `path` writes as `written`.
    fn namespace<'s>(&self, _path: &'s str, written: &'s str) -> Cow<'s, str> {
        Cow::Borrowed(written)
    }

    /// Whether a file's own member of a namespace hides those of all other files, which then need not be opened.
    fn settles(&self, _own: Bound<'_>) -> bool {
        false
    }

    /// Drops the members of a namespace that code in `from` cannot mean.
    fn visible<'a>(&self, _engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        candidates.retain(|bound| bound.file == from || !bound.is_private());
    }

    /// What a call means in place of what its callee names, where its receiver or arguments have a say.
    fn callee<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _file: File<'a>,
        _call: ExprId,
        _named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        None
    }

    /// What the name or member `id` means, given all that was `found` under that name.
    fn narrow<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _file: File<'a>,
        _id: ExprId,
        found: Meaning<'a>,
        _want: Want,
    ) -> Meaning<'a> {
        found
    }

    /// What a call gives, where its callee has no signature to say so.
    fn result<'a>(&self, _engine: &mut Engine<'a>, _file: File<'a>, _call: ExprId, _callee: Ty<'a>) -> Option<Ty<'a>> {
        None
    }

    /// Whether the types of a call's arguments choose among namesakes. If not, those are twins for different builds.
    fn arguments_choose(&self, _file: File<'_>) -> bool {
        true
    }

    /// How well an argument fits a parameter, where the language has conversions of its own.
    fn fit<'a>(&self, _engine: &mut Engine<'a>, _argument: Ty<'a>, _parameter: Ty<'a>) -> Option<Fit> {
        None
    }

    /// Adds the keys by which this language's hooks find a file.
    fn publish(&self, _path: &str, _facts: Facts<'_>, _keys: &mut Vec<Key>) {}

    /// Whether a file publishes a key of which this language's hooks may make a survey.
    fn may_vouch(&self, _facts: Facts<'_>) -> bool {
        false
    }

    /// Adds the relations that no declaration spells.
    fn relate<'a>(&self, _engine: &mut Engine<'a>, _file: File<'a>, _relations: &mut Vec<Relation>) {}
}
