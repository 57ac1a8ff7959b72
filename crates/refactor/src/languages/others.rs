//! The languages that take little but data.

use std::ops::Range;

use heck::ToSnakeCase;
use rutter_analysis::owners;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Kind};
use rutter_resolve::paths::{folders, join};

use super::{Dialect, Members, Reach, Word};
use crate::Context;
use crate::moves::packages::Spelling;

const NAMESPACE: Spelling = Spelling {
    declares: "namespace",
    imports: "use",
    separator: "\\",
    names_file_after_type: |_| true,
    is_mapped: is_autoloaded,
};

/// Whether Composer finds a namespace in a folder of another name.
fn is_autoloaded(cx: &Context<'_>, folder: &str, namespace: &str) -> bool {
    let key = format!("\"{}\\\\\"", namespace.replace('\\', "\\\\"));
    let mut manifests = folders(folder).filter_map(|above| cx.view.file(&join(above, "composer.json")?));
    manifests.any(|manifest| cx.source(manifest).text.contains(&key))
}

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
    // A finaliser.
    means: |word| (word.before().ends_with('~') && word.around().any(|it| word.group.contains(&it))).then_some(true),
    other_names: |view, symbol, name| {
        vec![name.strip_suffix("Attribute").filter(|_| view.def(symbol).kind() == Kind::Class).map(str::to_owned)]
    },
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
    means: ends_its_typedef,
    goes_with: declares_variable,
    import_openers: &["using "],
    is_relative_import: Some(|_, line| line.contains('"')),
    ..Dialect::UNKNOWN
};

/// As the second does in `typedef struct node { … } node;`.
fn ends_its_typedef(word: &Word<'_>) -> Option<bool> {
    let line = word.before().matches('\n').count() as u32 + 1;
    let ends_here = |&it: &DefRef| {
        let def = word.view.def(it);
        it.file == word.file && def.kind().is_type() && def.end_line == line
    };
    (word.before().trim_end().ends_with('}') && word.group.iter().any(ends_here)).then_some(true)
}

/// An `extern` line or a static member, and the definition that gives it room.
fn declares_variable(view: &View, a: DefRef, b: DefRef) -> bool {
    let is_linked = |it: DefRef| {
        let (def, is_member) = (view.def(it), !view.facts(it.file).owner_name(it.def).is_empty());
        def.kind().is_data() && (is_member || !def.flags.intersects(DefFlags::PRIVATE | DefFlags::LOCAL))
    };
    let is_part =
        |it: DefRef| view.def(it).flags.contains(DefFlags::DECLARATION) || view.def(it).qualifier.get().is_some();
    let name = |it: DefRef| (view.facts(it.file).family(), view.facts(it.file).qualified_name(it.def));
    is_linked(a) && is_linked(b) && (is_part(a) || is_part(b)) && name(a) == name(b)
}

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
    goes_with: is_of_attribute,
    is_relative_import: Some(|_, line| line.contains("require_relative")),
    ..Dialect::UNKNOWN
};

/// A reader's writer, and the variable behind `attr_reader` and its kin.
fn is_of_attribute(view: &View, member: DefRef, other: DefRef) -> bool {
    let is_declared = view.facts(member.file).str(view.def(member).signature).contains("attr_");
    (view.name(other).ends_with('=') || view.name(other).starts_with('@') && is_declared)
        && owners(view, other).iter().any(|it| crate::rename::family_of(view, member).contains(it))
}

pub(super) static SWIFT: Dialect = Dialect {
    keywords: "Any Self as associatedtype await break case catch class continue default defer deinit do else enum extension \
        fallthrough false fileprivate for func guard if import in init inout internal is let nil operator private protocol \
        public repeat rethrows return self static struct subscript super switch throw throws true try typealias var where while",
    goes_with: is_coding_key,
    // A property's wrapper.
    other_names: |view, symbol, name| vec![view.def(symbol).kind().is_data().then(|| format!("_{name}"))],
    import_openers: &[],
    is_relative_import: None,
    ..Dialect::UNKNOWN
};

fn is_coding_key(view: &View, a: DefRef, b: DefRef) -> bool {
    let is_key_of = |key: DefRef, field: DefRef| {
        let keys = owners(view, key).into_iter().filter(|&it| view.name(it) == "CodingKeys");
        view.def(field).kind().is_data()
            && keys.flat_map(|it| owners(view, it)).any(|it| owners(view, field).contains(&it))
    };
    is_key_of(a, b) || is_key_of(b, a)
}

pub(super) static DART: Dialect = Dialect {
    keywords: "assert await break case catch class const continue default do else enum extends false final finally for if \
        in is new null rethrow return super switch this throw true try var void while with yield",
    name_characters: "$",
    members: Members::ByName,
    names_constructors: true,
    field_parameters: &["this.", "super."],
    means: forwards_parameter,
    respell: respell_pattern,
    import_openers: &[],
    is_relative_import: Some(|specifier, _| !specifier.contains(':')),
    ..Dialect::UNKNOWN
};

/// `super.name` among a constructor's parameters.
fn forwards_parameter(word: &Word<'_>) -> Option<bool> {
    let is_heirs = |it: DefRef| {
        let family = crate::rename::family_of(word.view, word.group[0]);
        word.view.def(it).kind() == Kind::Constructor && owners(word.view, it).iter().any(|ty| family.contains(ty))
    };
    (word.before().ends_with("super.") && word.around().any(is_heirs)).then_some(true)
}

/// The pattern `:final name` stands for `name: final name`.
fn respell_pattern(word: &Word<'_>, new: &str) -> Option<(Range<usize>, String)> {
    let expanded = |keyword: &str| {
        let before = word.before().strip_suffix(keyword)?.strip_suffix(':')?;
        let span = before.len()..word.span.end;
        before.trim_end().ends_with(['(', ',']).then(|| (span, format!("{new}: {keyword}{}", word.name())))
    };
    let collapsed = |keyword: &str| {
        let rest = word.after().strip_prefix(&format!(": {keyword}{new}")).filter(|it| it.starts_with([',', ')']))?;
        Some((word.span.start..word.text.len() - rest.len(), format!(":{keyword}{new}")))
    };
    ["final ", "var "]
        .into_iter()
        .find_map(|keyword| expanded(keyword).or_else(|| collapsed(keyword)))
        .or_else(|| expanded(""))
}
