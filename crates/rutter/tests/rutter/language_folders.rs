//! A language is its folders: shared code neither names one nor matches on one.

use std::fs;
use std::path::{Path, PathBuf};

use rutter_model::LanguageId;
use rutter_syntax::{language_named, languages};

use crate::support::{Project, column};

/// Where code is about one language, or lists them. Each is a part of a path under `crates`.
const OWN_PLACES: &[&str] =
    &["/src/languages/", "frameworks/src/frameworks/", "grammars/src/", "lint/src/linters/", "model/src/language.rs"];
/// Code that names no file's language: shells, a human language, and the folders, packages and compiled files of runtimes in a stack trace.
const LOOKALIKES: &[&str] = &[
    r#""bash", "zsh", "dash""#,
    r#"language() == "en""#,
    r#"["python", "ruby", "go-"]"#,
    r#"folder == "Lib""#,
    r#"".mjs", ".cjs", ".pyc""#,
    r#""java", "javax", "jdk""#,
];

/// What, in one line of code, picks out a language by a string.
fn names_by_string(line: &str) -> bool {
    // Such as `c` and `go`, which are also a flag and a verb.
    const AMBIGUOUS: usize = 2;
    let with_walks = || languages().iter().filter(|language| language.query().is_none() && !language.is_document);
    let is_name = |word: &str| with_walks().any(|it| it.name == word || it.extensions.contains(&word));
    let lists_names = |literal: &str| literal.len() > AMBIGUOUS && literal.split(' ').all(is_name);
    let comparisons = ["language.name", "language", "language()", "family", "family()"]
        .into_iter()
        .flat_map(|subject| [" == \"", " != \"", " == Some(\"", " != Some(\""].map(|test| format!("{subject}{test}")));
    line.replace("'\"'", "").replace("\\\"", "").split('"').skip(1).step_by(2).any(lists_names)
        || comparisons.into_iter().any(|comparison| line.contains(&comparison))
        || ["language.name {", ".language() {", ".family() {"]
            .iter()
            .any(|it| line.contains("match ") && line.contains(it))
        || line.contains("language_named(\"")
}

/// The same by the type, or by a language's own module.
fn names_by_type(line: &str) -> bool {
    let is_variant = |path: &str| {
        path.starts_with(|c: char| c.is_uppercase() || "*{".contains(c))
            && !["ALL", "Other"].iter().any(|neutral| path.starts_with(neutral))
    };
    let is_module = |path: &str| path.split_once("::").is_some_and(|(module, _)| language_named(module).is_some());
    line.split("LanguageId::").skip(1).any(is_variant) || line.split("languages::").skip(1).any(is_module)
}

fn breaches(path: &str, text: &str) -> Vec<String> {
    if OWN_PLACES.iter().any(|place| path.contains(place)) || path.ends_with("/tests.rs") {
        return Vec::new();
    }
    let code = (1..).zip(text.lines()).take_while(|(_, line)| *line != "mod tests {");
    code.filter(|(_, line)| !line.trim_start().starts_with("//") && !LOOKALIKES.iter().any(|it| line.contains(it)))
        .filter(|(_, line)| names_by_string(line) || names_by_type(line))
        .map(|(number, line)| format!("{path}:{number}: {}", line.trim()))
        .collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

#[test]
fn shared_code_never_matches_on_a_language() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (mut read, mut found) = (0, Vec::new());
    for file in sources(crates) {
        let path = file.strip_prefix(crates).unwrap().to_str().unwrap().replace('\\', "/");
        if path.split('/').nth(1) == Some("src") {
            found.extend(breaches(&path, &fs::read_to_string(&file).unwrap()));
            read += 1;
        }
    }
    assert!(read > 100, "only {read} files were found");
    assert!(found.is_empty(), "declare these with their languages:\n{}", found.join("\n"));
}

#[test]
fn each_way_of_naming_a_language_is_a_breach() {
    for line in [
        r#"calls("java kotlin scala", "exec", first),"#,
        r#""python" | "ruby" => HASH,"#,
        r#"if language.name != "json" {"#,
        r#"facts.family() == "c""#,
        r#"match facts.language() {"#,
        r#"path.ends_with(".rs")"#,
        r#"language_named("go")"#,
        "language.id() == LanguageId::Kotlin",
        "use rutter_model::LanguageId::*;",
        "crate::languages::python::is_docstring(node)",
    ] {
        assert_eq!(breaches("review/src/check.rs", line).len(), 1, "{line}");
        assert_eq!(breaches("review/src/languages/any.rs", line).len(), 0, "{line}");
    }
    for line in ["LanguageId::of(name)", "// as in \"python\"", r#"flag("c")"#] {
        assert_eq!(breaches("review/src/check.rs", line).len(), 0, "{line}");
    }
}

/// A misspelling on either side would leave a language without its other folders.
#[test]
fn the_ids_and_the_languages_agree() {
    for language in languages().iter().filter(|language| language.query().is_none()) {
        assert!(![language.id(), language.family_id()].contains(&LanguageId::Other), "{}", language.name);
    }
    let listed = serde_json::from_str(&Project::new(&[]).run(&["languages", "--json"])).unwrap();
    let names = column(&listed, "name");
    for id in LanguageId::ALL.iter().filter(|&&id| id != LanguageId::Other && cfg!(feature = "grammars")) {
        assert!(names.iter().any(|name| name == id.as_str()), "{id:?}");
    }
}
