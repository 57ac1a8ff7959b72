//! The languages that take only data.

use heck::ToSnakeCase;

use super::{Dialect, Members, Reach};
use crate::moves::packages::Spelling;

pub(super) static JAVASCRIPT: Dialect = Dialect {
    keywords: "arguments await break case catch class const continue debugger default delete do else enum eval export \
        extends false finally for function if implements import in instanceof interface let new null package private \
        protected public return static super switch this throw true try typeof undefined var void while with yield",
    soft_keywords: "abstract any as asserts async boolean declare from get infer is keyof module namespace never number \
        object of override readonly satisfies set string symbol type unknown using",
    members_may_be_keywords: true,
    name_characters: "$#",
    members: Members::ByName,
    has_structural_types: true,
    has_shorthand: true,
    export_lists: &["module.exports ="],
    stub_endings: &[".d.ts", ".d.mts", ".d.cts"],
    fills_by_position: false,
    import_openers: &["import ", "import{", "const "],
    reexport_openers: &["export {", "export type {", "export *"],
    index_stem: Some("index"),
    ..Dialect::UNKNOWN
};

const PACKAGE: Spelling = Spelling {
    declares: "package",
    imports: "import",
    separator: ".",
    names_file_after_type: |path| path.ends_with(".java"),
};

/// One list serves Java and Kotlin, since each may call the other.
pub(super) static JVM: Dialect = Dialect {
    keywords: "abstract as assert boolean break byte case catch char class const continue default do double else enum \
        extends false final finally float for fun goto if implements import in instanceof int interface is long native new \
        null object package private protected public return short static strictfp super switch synchronized this throw \
        throws transient true try typealias typeof val var void volatile when while",
    soft_keywords: "by data exports get init internal module open opens operator out permits provides record requires \
        sealed set to uses value with yield",
    name_characters: "$",
    separate_functions: true,
    strings_reach: Reach::Marked(&[
        "@",
        "getDeclared",
        "getField(",
        "getMethod(",
        "findStatic",
        "findVirtual",
        "Updater(",
    ]),
    file_stem: Some(str::to_owned),
    is_relative_import: None,
    mend_move: |moves, files, patch| PACKAGE.mend(moves, files, patch),
    check_move: |moves| PACKAGE.check_file_names(moves),
    dotted_names: |moves| PACKAGE.dotted_names(moves),
    ..Dialect::UNKNOWN
};

const NAMESPACE: Spelling =
    Spelling { declares: "namespace", imports: "use", separator: "\\", names_file_after_type: |_| true };

pub(super) static PHP: Dialect = Dialect {
    keywords: "abstract and array as break callable case catch class clone const continue declare default do echo else \
        elseif empty eval exit extends final finally fn for foreach function global goto if implements include instanceof \
        interface isset list match namespace new or print private protected public readonly require return static switch \
        throw trait try unset use var while xor yield",
    members_may_be_keywords: true,
    members: Members::ByName,
    separate_functions: true,
    strings_reach: Reach::Everything,
    file_stem: Some(str::to_owned),
    import_openers: &["use "],
    is_relative_import: Some(|_, _| true),
    mend_move: |moves, files, patch| NAMESPACE.mend(moves, files, patch),
    check_move: |moves| NAMESPACE.check_file_names(moves),
    dotted_names: |moves| NAMESPACE.dotted_names(moves),
    ..Dialect::UNKNOWN
};

pub(super) static CSHARP: Dialect = Dialect {
    keywords: "abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
        double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface \
        internal is lock long namespace new null object operator out override params private protected public readonly ref \
        return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong \
        unchecked unsafe ushort using virtual void volatile while",
    import_openers: &["using "],
    is_relative_import: None,
    ..Dialect::UNKNOWN
};

/// One list serves C and C++, since a header may be read as either.
pub(super) static C: Dialect = Dialect {
    keywords: "alignas alignof and asm auto bool break case catch char class concept const consteval constexpr constinit \
        continue decltype default delete do double else enum explicit export extern false float for friend goto if inline \
        int long mutable namespace new noexcept not nullptr operator or private protected public register requires restrict \
        return short signed sizeof static struct switch template this throw true try typedef typeid typename union unsigned \
        using virtual void volatile while xor",
    import_openers: &["using "],
    is_relative_import: Some(|_, line| line.contains('"')),
    ..Dialect::UNKNOWN
};

pub(super) static RUBY: Dialect = Dialect {
    keywords: "alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo \
        rescue retry return self super then true undef unless until when while yield",
    name_characters: "@",
    name_endings: "?!",
    members: Members::ByName,
    strings_reach: Reach::Everything,
    // An autoloader finds a constant by its file's name.
    file_stem: Some(|name| name.to_snake_case()),
    fills_by_position: false,
    import_openers: &[],
    is_relative_import: Some(|_, line| line.contains("require_relative")),
    ..Dialect::UNKNOWN
};

pub(super) static SWIFT: Dialect = Dialect {
    keywords: "Any Self as associatedtype await break case catch class continue default defer deinit do else enum extension \
        fallthrough false fileprivate for func guard if import in init inout internal is let nil operator private protocol \
        public repeat rethrows return self static struct subscript super switch throw throws true try typealias var where while",
    import_openers: &[],
    is_relative_import: None,
    ..Dialect::UNKNOWN
};

pub(super) static DART: Dialect = Dialect {
    keywords: "assert await break case catch class const continue default do else enum extends false final finally for if \
        in is new null rethrow return super switch this throw true try var void while with yield",
    name_characters: "$",
    members: Members::ByName,
    import_openers: &[],
    is_relative_import: Some(|specifier, _| !specifier.contains(':')),
    ..Dialect::UNKNOWN
};
