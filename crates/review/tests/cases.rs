//! The cases in `cases/*.md`, which are read when the test runs.
//!
//! A case is a fenced block whose first word is a file name; `fragment` may follow. A line that must have a finding
//! ends in `<- RULE SEVERITY`, and then `patch` if it must have one. No other line may have any.

#![allow(clippy::disallowed_methods)] // The cases are this crate's own files.

use std::collections::BTreeSet;
use std::fs;

use rutter_review::{Checked, Finding, RULES, ReviewedFile};

struct Case {
    title: String,
    code: String,
    expected: Vec<(u32, String)>,
}

impl Case {
    fn path(&self) -> &str {
        self.title.split(' ').next().unwrap()
    }

    fn check(&self, code: &str) -> Checked {
        let subject = ReviewedFile::new(self.path(), code);
        if self.title.contains(" fragment") { subject.check_fragment(code, None) } else { subject.check(None, code) }
    }
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        // So that no scanner takes the cases for leaked keys or a conflict, `¦` breaks those up.
        let page = fs::read_to_string(entry.unwrap().path()).unwrap().replace(['¦', '\r'], "");
        for block in page.split("\n```").skip(1).step_by(2) {
            let (title, body) = block.split_once('\n').unwrap();
            let mut case = Case { title: title.to_owned(), code: String::new(), expected: Vec::new() };
            for (number, line) in (1..).zip(body.lines()) {
                let mut parts = line.split("  <- ");
                case.code += &format!("{}\n", parts.next().unwrap().trim_end());
                case.expected.extend(parts.map(|expected| (number, expected.to_owned())));
            }
            cases.push(case);
        }
    }
    cases
}

fn describe(finding: &Finding) -> (u32, String) {
    let patch = if finding.patch.is_some() { " patch" } else { "" };
    (finding.line, format!("{} {}{patch}", finding.rule.id, finding.severity.as_str()))
}

#[test]
fn each_case_has_its_findings_and_no_others() {
    let mut wrong = Vec::new();
    for case in cases() {
        let found: Vec<_> = case.check(&case.code).findings.iter().map(describe).collect();
        for (verb, these, those) in [("missing", &case.expected, &found), ("unwanted", &found, &case.expected)] {
            for (line, what) in these.iter().filter(|finding| !those.contains(finding)) {
                let text = case.code.lines().nth(*line as usize - 1).unwrap().trim();
                wrong.push(format!("{}:{line}: {verb} {what}: {text}", case.title));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn every_language_and_rule_has_a_case() {
    let cases = cases();
    let languages: BTreeSet<_> =
        cases.iter().filter_map(|case| rutter_syntax::detect(case.path(), "")).map(|it| it.name).collect();
    assert!(languages.len() >= 19, "{languages:?}");
    let is_expected = |id: &str| cases.iter().flat_map(|case| &case.expected).any(|(_, what)| what.starts_with(id));
    let untested: Vec<_> = RULES.iter().map(|rule| rule.id).filter(|id| !is_expected(id)).collect();
    assert_eq!(
        untested,
        ["broken-caller", "credential-file", "not-checked", "to-check"],
        "which need a graph and a diff"
    );
}

#[test]
fn each_patch_gives_code_that_parses_and_lacks_the_finding() {
    let mut applied = 0;
    for case in cases() {
        let before = case.check(&case.code).findings;
        for finding in &before {
            let Some(patch) = &finding.patch else { continue };
            let mut lines: Vec<String> = case.code.lines().map(str::to_owned).collect();
            let line = &mut lines[patch.line as usize - 1];
            *line = line.replacen(&patch.search, &patch.replace, 1);
            let after: Vec<_> = case.check(&lines.join("\n")).findings.iter().map(describe).collect();
            let others: Vec<_> = before.iter().map(describe).filter(|other| *other != describe(finding)).collect();
            assert_eq!(after, others, "{}: {patch:?}", case.title);
            applied += 1;
        }
    }
    assert!(applied >= 10, "{applied}");
}

#[test]
fn evidence_never_repeats_a_secret() {
    for case in cases() {
        let said = format!(
            "{:?}",
            case.check(&case.code).findings.iter().map(|it| (&it.evidence, &it.message)).collect::<Vec<_>>()
        );
        for secret in rutter_secrets::find(&case.code) {
            assert!(!said.contains(case.code[secret.range].lines().next().unwrap()), "{}: {said}", case.title);
        }
    }
}

#[test]
fn a_case_cut_off_anywhere_is_checked_without_a_panic() {
    for case in cases() {
        for (at, _) in case.code.char_indices().step_by(97) {
            let lines = case.code[..at].lines().count().max(1) as u32;
            assert!(case.check(&case.code[..at]).findings.iter().all(|finding| finding.line <= lines));
        }
    }
}

fn introduced(path: &str, old: &str, new: &str) -> Vec<(u32, String)> {
    ReviewedFile::new(path, new).check(Some(old), new).findings.iter().map(describe).collect()
}

#[test]
fn a_change_answers_only_for_what_it_brings() {
    let old = "def f(a):\n    eval(a)\n";
    assert_eq!(introduced("a.py", old, &format!("import os\n\n{old}")), []);
    assert_eq!(introduced("a.py", old, &format!("{old}    eval(a)\n")), [(3, "eval high".into())]);
    let [constant, variable] = ["'1'", "read()"].map(|value| format!("a = {value}\neval(a)\n"));
    assert_eq!(introduced("a.py", &constant, &variable), [(2, "eval high".into())]);
    let [first, second] = ["hunter22", "tiger333"].map(|word| format!("password = '{word}'\n"));
    assert_eq!(introduced("a.py", &first, &second), [(1, "hard-coded-secret high".into())]);
}

#[test]
fn a_gap_that_the_file_had_is_no_finding() {
    let old = "let a = 1 @@ 2;\n\nfunction f() { return 1; }\n";
    assert_eq!(introduced("a.js", old, &old.replace("return 1", "return 2")), []);
    assert_eq!(introduced("a.js", old, &old.replace("let a", "let b")), []);
    assert_eq!(introduced("a.js", old, &old.replace("return 1", "return (1")), [(3, "syntax-error high".into())]);
}

#[test]
fn a_fragment_has_the_imports_of_its_file() {
    let check = |file| ReviewedFile::new("a.py", "").check_fragment("run(command)", file).blocks();
    assert!(check(Some("from os import system as run\n")) && !check(None));
}
