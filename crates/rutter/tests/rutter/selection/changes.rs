//! The tests of a change.

use expect_test::expect;
use serde_json::json;

use super::names;
use crate::support::Project;

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.commit_all();
    project
}

/// The tests to run once `from` reads `to` in a file. It is then put back.
fn tests_after(project: &Project, path: &str, from: &str, to: &str) -> String {
    let text = std::fs::read_to_string(project.root().join(path)).unwrap();
    assert!(text.contains(from));
    project.write(path, text.replace(from, to));
    let tests = names(&project.call("code_changes", json!({}))["tests"]);
    project.write(path, text);
    tests
}

const GREET: &str = "\
import json
import logging

# Quiet by default.
logging.basicConfig(level=30)

def hi():
    return 1

def bye():
    return json.dumps(open('data/words.json').read())
";

fn greeter() -> Project {
    committed(&[
        ("greet.py", GREET),
        ("data/words.json", "[1]\n"),
        ("other.py", "def other():\n    pass\n"),
        ("pyproject.toml", "[project]\nname = \"greet\"\n"),
        ("README.md", "# Greet\n"),
        (
            "test_greet.py",
            "import greet\n\ndef test_waves():\n    assert greet.hi()\n\ndef test_bye():\n    greet.bye()\n",
        ),
        ("test_other.py", "import other\n\ndef test_other():\n    other.other()\n"),
    ])
}

#[test]
fn the_test_that_a_rename_breaks_is_a_test_to_run() {
    let project = greeter();
    project.write("greet.py", GREET.replace("hi()", "hello()"));
    expect![[r#"
        root: /project
        1 file changed since HEAD (+1 -1): 1 symbol, 1 use broken, 1 test to run.
        Broken:
        test_greet.py:4 in test_waves: hi is now called hello
        4	assert greet.hi()
        Symbols:
        [high] renamed function hello (greet.py:7), was hi (greet.py:7): breaks 1 use, 0 dependents, public
        Tests to run:
        test_greet.py: test_waves (uses hi)
        Commands:
        python -m pytest test_greet.py::test_waves
        Files:
        modified greet.py (+1 -1; unstaged)
    "#]]
    .assert_eq(&project.run(&["changes"]));
}

#[test]
fn a_broken_import_fails_its_whole_file() {
    let project = committed(&[
        ("greet.py", GREET),
        ("test_greet.py", "from greet import bye, hi\n\ndef test_waves():\n    hi()\n\ndef test_bye():\n    bye()\n"),
    ]);
    assert_eq!(tests_after(&project, "greet.py", "def hi():\n    return 1\n", ""), "test_bye test_waves");
}

#[test]
fn what_lies_in_no_symbol_has_tests_too() {
    let project = greeter();
    for (path, from, to, tests) in [
        ("greet.py", "level=30", "level=10", "test_bye test_waves"),
        ("greet.py", "import json", "import ujson as json", "test_bye"),
        ("greet.py", "Quiet by default.", "It's = quiet.", ""),
        ("greet.py", "(level=30)", "( level = 30 )", ""),
        ("data/words.json", "1", "2", "test_bye test_waves"),
        ("pyproject.toml", "greet", "greeter", "test_bye test_other test_waves"),
        ("README.md", "Greet", "Greeter", ""),
        ("test_greet.py", "greet.hi()", "greet.hi() == 1", "test_waves"),
    ] {
        assert_eq!(tests_after(&project, path, from, to), tests, "{path}: {to}");
    }
}

#[test]
fn a_deleted_file_leads_to_the_tests_that_imported_it() {
    let project = greeter();
    project.git("rm -q other.py");
    assert_eq!(names(&project.call("code_changes", json!({}))["tests"]), "test_other");
}

#[test]
fn an_edit_of_a_spec_that_defines_nothing_selects_it() {
    let project = committed(&[(
        "spec/sum_spec.rb",
        "RSpec.describe 'sum' do\n  it 'adds' do\n    expect(1).to eq(1)\n  end\nend\n",
    )]);
    assert_eq!(tests_after(&project, "spec/sum_spec.rb", "eq(1)", "eq(2)"), "spec/sum_spec.rb");
}

#[test]
fn an_unrelated_file_of_constants_changes_nothing() {
    let project = greeter();
    project.write("constants.py", (0..600).map(|at| format!("LIMIT_{at} = {at}\n")).collect::<String>());
    assert_eq!(tests_after(&project, "greet.py", "return 1", "return 2"), "test_waves");
    project.write("greet.py", GREET.replace("return 1", "return 2"));
    assert!(project.run(&["changes"]).contains("test_waves"), "it is on the first page");
}

#[test]
fn most_of_the_suite_is_one_line_and_one_command() {
    let project = Project::new(&[("core.py", "def start():\n    return 1\n")]);
    for at in 0..30 {
        project.write(&format!("tests/test_{at}.py"), "from core import start\n\ndef test_it():\n    start()\n");
    }
    project.commit_all();
    project.write("core.py", "def start():\n    return 2\n");
    expect![[r#"
        root: /project
        1 file changed since HEAD (+1 -1): 1 symbol, no proven use is broken, most of the suite (30 of 30 test files) to run.
        Symbols:
        [low] body of function start (core.py:1): 0 dependents
        Nearest tests:
        tests/test_0.py: test_it (uses start)
        tests/test_1.py: test_it (uses start)
        tests/test_10.py: test_it (uses start)
        Commands:
        python -m pytest
        Files:
        modified core.py (+1 -1; unstaged)
    "#]].assert_eq(&project.run(&["changes"]));
    assert_eq!(project.run(&["changes", "--view", "tests"]), "python -m pytest\n");
}
