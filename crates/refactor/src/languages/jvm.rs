//! Java and Kotlin, each of which sees the other's members under names of its own.

use rutter_graph::View;
use rutter_model::{DefRef, FileId, Kind, LanguageId};
use rutter_resolve::paths::{file_name, folder};
use rutter_workspace::Result;

use super::{Dialect, Reach, Word};
use crate::moves::Move;
use crate::moves::packages::Spelling;
use crate::patch::Patch;
use crate::words;

const PACKAGE: Spelling = Spelling {
    declares: "package",
    imports: "import",
    separator: ".",
    names_file_after_type: |path| path.ends_with(".java"),
    is_mapped: |_, _, _| false,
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
    means,
    other_names,
    mend_move,
    check_move: |moves| PACKAGE.check_file_names(moves),
    dotted_names: |moves| PACKAGE.dotted_names(moves),
    ..Dialect::UNKNOWN
};

/// The class in which Java finds what a Kotlin file defines at its top level.
fn file_class(path: &str) -> Option<String> {
    Some(format!("{}Kt", capitalised(file_name(path).strip_suffix(".kt")?)))
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn means(word: &Word<'_>) -> Option<bool> {
    let before = word.before().strip_suffix('.').or(word.before().strip_suffix("::"))?;
    let class = &before[before.trim_end_matches(words::is_word).len()..];
    let is_there = |it: &DefRef| file_class(word.view.path(it.file)).is_some_and(|own| own == class);
    word.group.iter().any(is_there).then_some(true)
}

/// A property's accessors, unless they are written out, or an accessor's property.
fn other_names(view: &View, symbol: DefRef, name: &str) -> Vec<Option<String>> {
    const PREFIXES: [&str; 3] = ["get", "set", "is"];
    let (facts, kind) = (view.parsed_facts(symbol.file), view.def(symbol).kind());
    if kind == Kind::Method {
        let rest = PREFIXES.iter().find_map(|it| name.strip_prefix(it).filter(|it| it.starts_with(char::is_uppercase)));
        let mut letters = rest.unwrap_or_default().chars();
        return vec![letters.next().map(|first| first.to_lowercase().chain(letters).collect())];
    }
    let is_made = |prefix: &str| {
        let is_written = || facts.defs_named(&format!("{prefix}{}", capitalised(view.name(symbol)))).next().is_some();
        (kind.is_data() || kind == Kind::Property) && (facts.language_id() == LanguageId::Kotlin || !is_written())
    };
    PREFIXES.iter().map(|prefix| is_made(prefix).then(|| format!("{prefix}{}", capitalised(name)))).collect()
}

fn mend_move(moves: &Move<'_>, files: &[FileId], patch: &mut Patch) -> Result<()> {
    let cx = moves.cx;
    for (&moved, to) in &moves.files {
        let Some((old, new)) = file_class(cx.view.path(moved)).zip(file_class(to)) else { continue };
        for file in rutter_search::files_with_word(cx.view, &old) {
            let source = cx.source(file);
            for span in words::find(&source.text, &old).filter(|_| cx.view.path(file).ends_with(".java")) {
                if folder(cx.view.path(moved)) != folder(to) {
                    let why = format!("it names {old}, whose package would change; move the file with checkpoint");
                    return Err(cx.refuse(file, source.lines.position(span.start).0, why));
                }
                patch.replace(file, span, &new);
            }
        }
    }
    PACKAGE.mend(moves, files, patch)
}
