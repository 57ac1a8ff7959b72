//! What `code_changes` flags when a contract changes. The cases are the Markdown pages of this folder.
//!
//! Each `##` heading is a project, and each fenced block one of its files: "```diff PATH", or "```diff OLD NEW" for one
//! that moves. A line that starts with `-` is there only before the change, and one with `+` only after it. A line that
//! must be flagged ends in a comment with `!broken` or `!check`, and then any part of the message. No other line may be.
//! `CASES=word` runs only the cases whose page or heading has that word.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::Project;

struct File {
    paths: [String; 2],
    texts: [String; 2],
}

fn files(case: &str) -> Vec<File> {
    let file = |block: &str| {
        let (fence, body) = block.split_once('\n').unwrap();
        let paths: Vec<&str> = fence.split(' ').skip(1).collect();
        let side = |own: char, other: char| -> String {
            let lines = body.lines().filter(|line| !line.starts_with(other));
            lines.map(|line| format!("{}\n", line.strip_prefix(own).unwrap_or(line))).collect()
        };
        File { paths: [paths[0], paths[paths.len() - 1]].map(String::from), texts: [side('-', '+'), side('+', '-')] }
    };
    case.split("```").skip(1).step_by(2).map(file).collect()
}

fn faults(case: &str) -> Vec<String> {
    let (files, project) = (files(case), Project::new(&[]));
    files
        .iter()
        .filter(|file| !file.texts[0].is_empty())
        .for_each(|file| project.write(&file.paths[0], &file.texts[0]));
    project.commit_all();
    for File { paths: [old, new], texts: [was, is] } in &files {
        if !was.is_empty() && (old != new || is.is_empty()) {
            fs::remove_file(project.root().join(old)).unwrap();
        }
        if !is.is_empty() {
            project.write(new, is);
        }
    }
    let result = project.call("code_changes", json!({}));
    let mut faults = Vec::new();
    for (list, mark) in [("broken", "!broken"), ("toCheck", "!check")] {
        let mut rows = result[list].as_array().unwrap().clone();
        let message = |row: &serde_json::Value| {
            format!("{} {}", row["symbol"].as_str().unwrap(), row["reason"].as_str().unwrap())
        };
        for File { paths: [_, path], texts: [_, text] } in &files {
            for (line, (_, part)) in
                (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.split_once(mark)?)))
            {
                let part = part.trim_end_matches(['#', '}', '*', '/']).trim();
                let here: Vec<String> = rows
                    .extract_if(.., |row| row["file"] == **path && row["line"] == line)
                    .map(|row| message(&row))
                    .collect();
                if !here.iter().any(|it| it.contains(part)) {
                    faults.push(format!("{path}:{line} is not in {list} with {part:?}: {here:?}"));
                }
            }
        }
        faults.extend(rows.iter().map(|row| format!("{}:{} is in {list}: {}", row["file"], row["line"], message(row))));
    }
    faults
}

fn check(page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/rutter/contracts/{page}.md"));
    let (text, wanted) = (fs::read_to_string(path).unwrap(), std::env::var("CASES").unwrap_or_default());
    assert!(text.contains("\n## "));
    let mut report = String::new();
    for case in text.split("\n## ").skip(1) {
        let title = case.lines().next().unwrap();
        if page.contains(&wanted) || title.contains(&wanted) {
            faults(case).iter().for_each(|fault| report.push_str(&format!("{title}: {fault}\n")));
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn exports_and_access() {
    check("access");
}

#[test]
fn parameters_and_results() {
    check("functions");
}

#[test]
fn fields_props_and_variants() {
    check("data");
}

#[test]
fn mistakes_in_new_code() {
    check("mistakes");
}

#[test]
fn subtypes_and_overrides() {
    check("heirs");
}

#[test]
fn tables_and_keys() {
    check("tables");
}

#[test]
fn each_language() {
    check("languages");
}

#[test]
fn many_lines_to_check_neither_read_as_an_all_clear_nor_crowd_out_the_rest() {
    let user = |at| (format!("user_{at:02}.py"), "from tide import depth\na = depth()\nb = depth()\n");
    let project = Project::new(&[("tide.py", "def depth() -> int:\n    return 1\n")]);
    (0..40).map(user).for_each(|(path, text)| project.write(&path, text));
    project.commit_all();
    project.write("tide.py", "def depth() -> str:\n    return '1'\n");
    let answer = project.run(&["changes"]);
    assert!(answer.contains("80 uses to check") && !answer.contains("no proven use"), "{answer}");
    assert!(answer.contains("To check:\ndepth now returns `str`, not `int`:\n  user_00.py:2, 3\n"), "{answer}");
    let place = |heading| answer.find(heading).unwrap();
    assert!(place("Symbols:") < place("More to check:") && place("More to check:") < place("user_39.py"), "{answer}");
}
