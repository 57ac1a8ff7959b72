//! Proves each language's level, by the projects in `cases/*.md`.
//!
//! Calls are checked by the markers of `rutter-resolve`'s cases. The line after each file, which starts
//! with `>`, lists all of its definitions; `UPDATE_EXPECT=1` rewrites those lines.

#![allow(clippy::disallowed_methods, reason = "tests read their own files")]

#[path = "../../resolve/tests/markers/mod.rs"]
mod markers;

use std::collections::BTreeMap;
use std::fmt::Write;

use expect_test::expect_file;
use rutter_grammars::register as register_languages;
use rutter_syntax::{Language, Level, detect, extract, languages};

fn queried() -> impl Iterator<Item = &'static Language> {
    register_languages();
    languages().iter().copied().filter(|language| language.query().is_some())
}

fn outline(path: &str, source: &str) -> String {
    let buf = extract(detect(path, source).unwrap(), source);
    let facts = buf.facts();
    let described = |id| format!("{} {}", facts.def(id).kind().as_str(), facts.qualified_name(id));
    facts.def_ids().map(described).collect::<Vec<_>>().join("; ")
}

#[test]
fn every_file_has_the_definitions_that_are_listed_under_it() {
    register_languages();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let (text, mut rewritten) = (std::fs::read_to_string(&path).unwrap(), String::new());
        let mut file: Option<(&str, String)> = None;
        for line in text.lines().filter(|line| !line.starts_with('>')) {
            writeln!(rewritten, "{line}").unwrap();
            match (line.strip_prefix("```"), file.take()) {
                (Some(fence), None) => file = Some((fence.split_once(' ').unwrap().1, String::new())),
                (Some(_), Some((name, source))) => {
                    writeln!(rewritten, "{}", format!("> {}", outline(name, &source)).trim_end()).unwrap();
                }
                (None, open) => file = open.map(|(name, source)| (name, source + line + "\n")),
            }
        }
        expect_file![path].assert_eq(&rewritten);
    }
}

#[test]
fn every_query_compiles_and_every_language_has_a_case_at_its_level() {
    let mut shown: BTreeMap<&str, Level> = BTreeMap::new();
    for case in markers::cases() {
        let is_across_files =
            |(_, source): &(String, String)| source.contains(" calls: ") && source.contains(" possible: ");
        for (path, source) in &case.files {
            let language = detect(path, source).unwrap();
            let broken = format!("{source})]}} \"'<\n[=(\n@@ <% {{{{\n");
            let level = match outline(path, source).is_empty() {
                false if case.files.len() > 1 && case.files.iter().any(is_across_files) => Level::Calls,
                false => Level::Outline,
                true if !extract(language, &broken).facts().gaps().is_empty() => Level::Syntax,
                true => continue,
            };
            shown.entry(language.name).and_modify(|best| *best = level.max(*best)).or_insert(level);
        }
    }
    for language in queried() {
        assert_eq!(language.query().unwrap().check().err(), None, "{}", language.name);
        assert_eq!(shown.get(language.name), Some(&language.level), "{}", language.name);
    }
}

/// Two crates that define one C symbol link without a warning, and one grammar then stands in for the other.
#[test]
fn no_two_crates_bring_one_grammar() {
    let lockfile = include_str!("../../../Cargo.lock");
    let packages = lockfile.lines().filter_map(|line| line.strip_prefix("name = \""));
    let grammars = packages.filter_map(|name| {
        name.strip_prefix("arborium-")
            .or(name.strip_prefix("ts-parser-"))
            .or_else(|| Some(name.split_once("tree-sitter-")?.1))
    });
    let without_fork =
        |name: &'static str| ["\"", "-ng", "-io", "-orchard"].iter().fold(name, |name, end| name.trim_end_matches(end));
    let mut names: Vec<_> = grammars.map(without_fork).collect();
    names.sort_unstable();
    assert!(names.len() > queried().count());
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}

/// A crate may also bring a grammar that it is not named after, which only the linked grammar itself can show.
#[test]
fn each_language_is_linked_with_its_own_grammar() {
    register_languages();
    let mut sorted = languages().to_vec();
    sorted.sort_by_key(|language| language.name);
    let mut table = "# language, the grammar's own name (from ABI 15), ABI, node kinds, states\n".to_owned();
    for (name, grammar) in sorted.iter().filter_map(|language| Some((language.name, language.grammar()?))) {
        let (abi, kinds, states) = (grammar.abi_version(), grammar.node_kind_count(), grammar.parse_state_count());
        writeln!(table, "{name} {} {abi} {kinds} {states}", grammar.name().unwrap_or("-")).unwrap();
    }
    expect_file!["identities.txt"].assert_eq(&table);
}

/// Its scanner would end the process.
#[test]
fn agda_that_is_indented_without_end_has_a_gap() {
    register_languages();
    let text: String = (0..600).map(|depth| format!("{}module A where\n", " ".repeat(depth))).collect();
    assert!(!extract(detect("A.agda", &text).unwrap(), &text).facts().gaps().is_empty());
}

#[test]
fn a_shared_extension_is_settled_by_the_text() {
    register_languages();
    let files = [
        ("a.m", "#import <Foundation/Foundation.h>\n", Some("objc")),
        ("a.m", "function y = f(x)\n", Some("matlab")),
        ("a.h", "@class Cart;\nclass Till {};\n", Some("objc")),
        ("a.h", "class Till {};\n", Some("cpp")),
        ("a.h", "int total(void);\n", Some("c")),
        ("a.pl", "print 1;\n", Some("perl")),
        ("a.pl", "paid(X) :- cart(X).\r\n", Some("prolog")),
        ("a.fs", "#version 330\n", Some("glsl")),
        ("a.fs", "let x = 1\n", Some("fsharp")),
        ("a.v", "module m; endmodule\n", Some("verilog")),
        ("a.v", "Theorem t : True.\n", None),
        ("a.d", "a.o: a.c a.h\n", None),
        ("a.cls", "@IsTest\nprivate with sharing class A {}\n", Some("apex")),
        ("a.cls", "\\ProvidesClass{a}\n% public class file\n", None),
        ("a.cls", "Attribute VB_Name = \"A\"\nPublic Enum Coin\n' {\n", None),
        ("a.cls", "Class Shop.Cart Extends %Persistent\n{\n}\n", None),
        ("a.cmd", "@ECHO OFF\r\n", Some("batch")),
        ("a.cmd", "MEMORY { RAM : origin = 0 }\n", None),
        ("main.cf", "myhostname = till\n", None),
        ("a.cfc", "<cfcomponent></cfcomponent>\n", Some("cfml")),
        ("a.cfc", "component {}\n", Some("cfscript")),
        ("a.dot", "<b>{{=it.name}}</b>\n", None),
        ("a.pp", "unit Shop;\n", None),
        ("a.ps", "%!PS-Adobe-3.0\n%%Creator: a program\n", None),
        ("a.qml", "<!DOCTYPE qgis>\n", None),
        ("a.scm", "(cart) @name\n", Some("tsquery")),
        ("a.scm", "(define (f) \"(a) @b\")\n", Some("scheme")),
        ("a.templ", "CC = @CC@\n", None),
        ("A.R", "", Some("r")),
        ("CMakeLists.txt", "", Some("cmake")),
        ("package.json", "{}", Some("npm")),
        ("bin/tool", "#!/usr/bin/env perl\n", Some("perl")),
    ];
    for (path, text, expected) in files {
        assert_eq!(detect(path, text).map(|language| language.name), expected, "{path}: {text}");
    }
}

#[test]
fn the_table_of_languages_is_current() {
    register_languages();
    let mut sorted = languages().to_vec();
    sorted.sort_by_key(|language| (std::cmp::Reverse(language.level), language.name));
    let mut page = format!(
        "# The {} languages\n\n<!-- Generated: UPDATE_EXPECT=1 cargo test --workspace --test grammars -->\n\n\
         [Languages](languages.md) says what each level means.\n\n| Language | Level | Files |\n|---|---|---|\n",
        sorted.len()
    );
    for language in sorted {
        assert!(language.extensions.iter().all(|it| it.starts_with('.')), "{}", language.name);
        let files: Vec<_> = language.extensions.iter().chain(language.file_names).map(|it| format!("`{it}`")).collect();
        writeln!(page, "| {} | {} | {} |", language.name, language.level.as_str(), files.join(" ")).unwrap();
    }
    expect_file!["../../../docs/language-table.md"].assert_eq(&page);
}
