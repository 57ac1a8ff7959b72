//! JavaScript and TypeScript that is half written or out of all proportion still gives its sound definitions and calls.

use serde_json::Value;

use crate::support::Project;

const LIBRARY: &str = "export function before() {}\nexport function beside() {}\nexport function after() {}\n";

/// Each stands in a method, between two sound calls.
const DAMAGE: &[&str] = &[
    "send(one, two;",
    "send(one, [two);",
    "if (one {\n      two();\n    }",
    "if (one) {\n      two();",
    "items.forEach((item) => {\n      two(item);\n    );",
    "one());",
    "const text = 'one;",
    "send(\"one);",
    "const text = `one ${two};",
    "const text = `one ${two`;",
    "const text = `${one} ${} ${two.}`;",
    "/* one",
    "const view = <div><p>one</div>;",
    "const view = (\n      <div>\n        <div title=\"one>\n      </div>\n    );",
    "const view = <Row size={1};",
    "this.one.;",
    "const one =",
    "const one = two +;",
    "const = 1;",
    "const one = { two: , three 3 };",
    "one ? two;",
    "switch (one) {\n      case 1:\n        two(;\n        three(1 2);\n    }",
    "if (one) {} else else {}",
    "import",
    "function",
    "é § ¶ @ # \\ one two",
    "<<<<<<< ours\n    if (one) {\n=======\n    if (two) {\n>>>>>>> theirs\n    }",
];

fn module(damage: &str) -> String {
    let indent = if damage.starts_with("<<<") { "" } else { "    " };
    format!(
        "import {{ before, beside, after }} from './library';\n\nexport class Cart {{\n  total() {{\n    before();\n\
         {indent}{damage}\n    const sum = beside(`a`);\n  }}\n\n  clear() {{\n    after();\n  }}\n}}\n\n\
         export function last() {{\n  after();\n}}\n"
    )
}

/// For each of `count` files that are named by a number, its proven calls into the library and what they stand in.
fn calls(project: &Project, count: usize) -> Vec<Vec<String>> {
    let mut calls = vec![Vec::new(); count];
    for row in project.run(&["export", "calls"]).lines().map(|row| serde_json::from_str::<Value>(row).unwrap()) {
        let text = |key: &str| row[key].as_str().unwrap_or_default();
        if text("target_file") == "library.ts" {
            let file: usize = text("file").split('.').next().unwrap().parse().unwrap();
            calls[file].push(format!("{} {}", text("caller"), text("name")));
        }
    }
    calls
}

fn project_of(texts: &[String], extension: &str) -> Project {
    let project = Project::new(&[("library.ts", LIBRARY)]);
    texts.iter().enumerate().for_each(|(at, text)| project.write(&format!("{at}.{extension}"), text));
    project
}

const SOUND: [&str; 4] = ["total before", "total beside", "clear after", "last after"];

#[test]
fn damage_costs_nothing_around_it() {
    let texts: Vec<String> = DAMAGE.iter().map(|damage| module(damage)).collect();
    let with_crlf: Vec<String> = texts.iter().map(|text| text.replace('\n', "\r\n")).collect();
    for (texts, extension) in [(&texts, "tsx"), (&with_crlf, "js")] {
        for (damage, found) in DAMAGE.iter().zip(calls(&project_of(texts, extension), texts.len())) {
            assert_eq!(found, SOUND, "{extension}: {damage}");
        }
    }
}

#[test]
fn damage_at_the_top_level_does_not_end_the_file() {
    let texts = [
        "§",
        "\\",
        "# note",
        "'one",
        "1one",
        "/* one",
        "import { a from 'a';",
        "import { a }",
        "function f(): [A, B {\n  g();\n}",
    ]
    .map(|stray| module("").replace("export class", &format!("{stray}\nexport class")));
    for (text, found) in texts.iter().zip(calls(&project_of(&texts, "ts"), texts.len())) {
        assert_eq!(found, SOUND, "{text}");
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_keeps_what_came_before() {
    let whole = module("const view = <p title=\"a\">{items.map((item) => `${item}`)}</p>;");
    let texts: Vec<String> =
        (whole.find("before();").unwrap()..whole.len()).map(|end| whole[..end].to_owned()).collect();
    for (text, found) in texts.iter().zip(calls(&project_of(&texts, "tsx"), texts.len())) {
        let finished = ["before();", "beside(`a`);", "after();"].iter().map(|call| text.matches(call).count()).sum();
        assert_eq!(found.get(..finished), Some(&SOUND.map(String::from)[..finished]), "{text}");
    }
}

#[test]
fn thousands_of_errors_in_one_method_are_each_mended() {
    let errors = ["const one = ;", "send(1 2;", "if (one) {\n      two();", "send('one);"];
    let texts = errors.map(|error| module(&format!("{error}\n    beside();\n    ").repeat(2000)));
    for (error, found) in errors.iter().zip(calls(&project_of(&texts, "ts"), texts.len())) {
        assert_eq!((found.len(), found.last()), (2004, Some(&SOUND[3].to_owned())), "{error}");
    }
}

#[test]
fn no_nesting_and_no_chain_is_too_much() {
    const COUNT: usize = 20_000;
    let nests = [
        ("(", "1", ")"),
        ("[", "", "]"),
        ("send(", "", ")"),
        ("{ a: ", "1", " }"),
        ("`${", "1", "}`"),
        ("<a>", "", "</a>"),
        // The brackets in the strings hide the depth from a plain count.
        ("[']', ", "", "]"),
        ("!", "a", ""),
        ("a => ", "1", ""),
        ("a = ", "1", ""),
        ("a ? 1 : ", "2", ""),
        ("new ", "A", ""),
        ("a < ", "1", ""),
        ("", "a", ".b()"),
        ("", "a", " + b"),
        ("", "a", " || b"),
        ("", "a as B", "[]"),
    ];
    let lines = |piece: &str| format!("{piece}\n      ").repeat(if piece.is_empty() { 0 } else { COUNT });
    let nested = |(open, inside, close): (&str, &str, &str)| {
        let close = if close == "[]" { close.repeat(COUNT) } else { lines(close) };
        module(&format!("const deep = {}{inside}{close};", lines(open)))
    };
    let mut texts = nests.map(nested).to_vec();
    texts.extend([module(&(lines("if (a) b(); else") + "c();")), module(&(lines("if (a)") + "c();"))]);
    for (at, found) in calls(&project_of(&texts, "tsx"), texts.len()).into_iter().enumerate() {
        assert_eq!(found, SOUND, "{:?}", nests.get(at));
    }
}
