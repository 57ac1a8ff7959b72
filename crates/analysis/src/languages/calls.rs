//! What a call can and cannot run in each language.

use rutter_model::LanguageId;

pub(crate) struct Calls {
    /// A call fails that leaves out a parameter with no default, or names one that is not there.
    pub(crate) needs_every_argument: bool,
    pub(crate) refuses_more_arguments: bool,
    /// Named arguments may arrive as one map, in the place of a positional one.
    pub(crate) gathers_named_arguments: bool,
    /// One call may give all the arguments of another.
    pub(crate) spreads_results: bool,
    /// A decorator may put any other function in the place of the one that it stands on.
    pub(crate) has_replacing_decorators: bool,
    /// `value.name()` calls only a method, and `name()` never one.
    pub(crate) keeps_methods_apart: bool,
    /// A method that a value can call says so by its first parameter.
    pub(crate) declares_receivers: bool,
    /// A field or a variable may hold an object of any type, whatever its first value was.
    pub(crate) is_duck_typed: bool,
    /// `super` means whatever comes next among the supertypes of the object's own class.
    pub(crate) has_cooperative_super: bool,
    /// The method behind `object(arguments)`.
    pub(crate) call_method: &'static str,
}

const LENIENT: Calls = Calls {
    needs_every_argument: false,
    refuses_more_arguments: false,
    gathers_named_arguments: false,
    spreads_results: false,
    has_replacing_decorators: false,
    keeps_methods_apart: false,
    declares_receivers: false,
    is_duck_typed: false,
    has_cooperative_super: false,
    call_method: "",
};
const STRICT: Calls = Calls { needs_every_argument: true, refuses_more_arguments: true, ..LENIENT };

pub(crate) fn calls(language: LanguageId) -> Calls {
    use LanguageId as Id;
    match language {
        Id::Python | Id::Jupyter => Calls {
            has_replacing_decorators: true,
            is_duck_typed: true,
            has_cooperative_super: true,
            call_method: "__call__",
            ..STRICT
        },
        Id::Java | Id::CSharp => STRICT,
        Id::Swift => Calls { call_method: "callAsFunction", ..STRICT },
        Id::Dart => Calls { call_method: "call", ..STRICT },
        Id::Kotlin => Calls { call_method: "invoke", ..STRICT },
        Id::Scala => Calls { has_cooperative_super: true, call_method: "apply", ..LENIENT },
        Id::Cpp | Id::Cuda => Calls { call_method: "operator()", ..LENIENT },
        Id::JavaScript | Id::Lua => Calls { is_duck_typed: true, ..LENIENT },
        Id::Go => Calls { spreads_results: true, ..STRICT },
        Id::Rust => Calls { keeps_methods_apart: true, declares_receivers: true, ..STRICT },
        Id::Ruby => Calls { gathers_named_arguments: true, is_duck_typed: true, has_cooperative_super: true, ..STRICT },
        Id::Php => Calls { needs_every_argument: true, keeps_methods_apart: true, call_method: "__invoke", ..LENIENT },
        _ => LENIENT,
    }
}
