//! C and C++, whose grammars share their node kinds, and so one walk.
//!
//! A file's top level is the global namespace. In C++ a pointer is the prelude's `_pointer<T>`, as
//! overloads and operators turn on it; in C it simply stands for what it points to.

mod conventions;
mod cuda;
mod declarations;
mod expressions;
mod functions;
mod macros;
mod mask;
mod records;
mod signs;
mod squeeze;
mod tokens;
mod types;

use rutter_model::{DefFlags, DefId, ExprId};

use self::tokens::tokens;
use crate::builder::{Builder, PRELUDE, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level, Lexicon};

pub(super) static C: Language = Language::new("c", || tree_sitter_c::LANGUAGE.into(), visit)
    .level(Level::Types)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(Lexicon::SLASH_COMMENTS.without_single_quoted_strings())
    .error_signs(&signs::SIGNS)
    .extensions(&[".c", ".h"])
    .mask(|text| mask::mask(text, false))
    .squeeze(squeeze::squeeze);

pub(super) static CPP: Language = Language::new("cpp", || tree_sitter_cpp::LANGUAGE.into(), visit)
    .level(Level::Types)
    .family("c")
    .aliases(&["c++"])
    .lexicon(Lexicon::SLASH_COMMENTS.without_single_quoted_strings())
    .error_signs(&signs::SIGNS)
    .extensions(&[".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".ino", ".inl", ".ipp", ".tcc"])
    .recognises(|_, text| has_cpp_syntax(text))
    .mask(|text| mask::mask(text, true))
    .squeeze(squeeze::squeeze)
    .prelude(include_str!("prelude.stub"));

pub(super) static CUDA: Language =
    Language::embedding("cuda", cuda::as_cpp).level(Level::Calls).family("c").extensions(&[".cu", ".cuh"]);

fn has_cpp_syntax(text: &str) -> bool {
    let has = |word: &&str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    let is_cpp = |run: &[tokens::Token<'_>]| match [run[0].text, run[1].text, run[2].text] {
        ["template", "<", _] | ["namespace", _, "{" | "::"] | ["namespace", "{", _] | ["using", _, "="] => true,
        ["using", "namespace", _] | ["public" | "private" | "protected", ":", _] => run[2].is_word(),
        ["class", _, after] => run[1].is_word() && (matches!(after, "{" | ":" | ";") || run[2].is_word()),
        ["virtual", ..] => run[1].is_word() && !run[1].text.starts_with("__"),
        [")", "const", "{" | ";"] => true,
        [_, "::", _] => run[0].is_word() && run[2].is_word() && !run[0].text.starts_with("asm"),
        _ => false,
    };
    ["class", "::", "namespace", "template", "public:", "virtual", "using", ") const"].iter().any(has)
        && tokens(text, 0, true).windows(3).any(is_cpp)
}

fn is_cpp(b: &Builder<'_>) -> bool {
    b.language() == CPP.name
}

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if node.parent().exists() {
        return expressions::expression(b, node);
    }
    let name = if node.first().field("name").text() == PRELUDE { PRELUDE } else { "" };
    b.namespace(DefId::NONE, name, |b| items(b, node, DefFlags::PUBLIC));
    UNKNOWN
}

/// The declarations in `list`, which have `flags` by virtue of where they stand.
fn items<'t>(b: &mut Builder<'t>, list: Node<'t>, mut flags: DefFlags) {
    for node in list.children() {
        if node.is("access_specifier") {
            flags = records::with_access(flags, node.text());
        } else {
            b.spanned(node, |b| if item(b, node, flags) { UNKNOWN } else { b.visit(node) });
        }
    }
}

/// Records `node` if it is a declaration, or a group of them.
fn item<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) -> bool {
    match node.kind() {
        "function_definition" => functions::definition(b, node, flags),
        "declaration" | "field_declaration" => declarations::declaration(b, node, flags),
        "type_definition" => declarations::typedef(b, node, flags),
        "alias_declaration" => declarations::alias(b, node, flags),
        "using_declaration" => declarations::using(b, node),
        "namespace_definition" => declarations::namespace(b, node, flags),
        "namespace_alias_definition" => declarations::namespace_alias(b, node),
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            if node.field("body").exists() {
                records::record(b, node, node.absent(), flags);
            }
        }
        "friend_declaration" if node.has("function_definition") => items(b, node, DefFlags::PUBLIC),
        "friend_declaration" | "template_parameter_list" | "template_instantiation" => {}
        "preproc_include" => macros::include(b, node),
        "preproc_def" | "preproc_function_def" => macros::definition(b, node, flags),
        "preproc_if" | "preproc_ifdef" if !macros::is_guard(node) => items(b, node, flags | DefFlags::CONDITIONAL),
        "preproc_ifdef"
        | "preproc_if"
        | "preproc_elif"
        | "preproc_elifdef"
        | "preproc_else"
        | "template_declaration"
        | "linkage_specification"
        | "declaration_list"
        | "ERROR" => items(b, node, flags),
        _ => return false,
    }
    true
}
