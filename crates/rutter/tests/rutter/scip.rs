//! A SCIP index that has fallen behind the code proves nothing wrong.

use protobuf::Message;
use scip::types::{Document, Index, Occurrence};

use crate::support::Project;

const FILES: [(&str, &str); 4] = [
    ("a.ts", "export function pay() {}\n"),
    ("b.ts", "export function pay() {}\n"),
    ("index.ts", "export * from './a';\n"),
    ("use.ts", "import { pay } from './index';\npay();\nload().pay();\n"),
];
const REPOINTED: &str = "export * from './b';\n";

/// Of `FILES`. The compiler takes both calls for those of `pay` in `target`.
fn write_index(project: &Project, target: &str, quotes_text: bool) {
    let at = |symbol: &str, range: [i32; 3], symbol_roles| Occurrence {
        symbol: format!("{symbol}/pay()."),
        range: range.into(),
        symbol_roles,
        ..Occurrence::default()
    };
    let document = |(path, text): (&str, &str)| Document {
        relative_path: path.into(),
        text: if quotes_text { text.into() } else { String::new() },
        occurrences: match path {
            "index.ts" => Vec::new(),
            "use.ts" => vec![at(target, [1, 0, 3], 0), at(target, [2, 7, 10], 0)],
            _ => vec![at(path, [0, 16, 19], 1)],
        },
        ..Document::default()
    };
    let index = Index { documents: FILES.map(document).into(), ..Index::default() };
    project.write("../index.scip", index.write_to_bytes().unwrap());
}

fn import(project: &Project) -> String {
    project.run(&["index", "--scip", project.beside("index.scip").to_str().unwrap()])
}

/// The file that each proven call leads to.
fn targets(project: &Project) -> Vec<String> {
    let target = |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["target_file"].as_str().unwrap().into();
    project.run(&["export", "calls"]).lines().map(target).collect()
}

#[test]
fn a_barrel_that_was_repointed_outranks_the_index() {
    for (quotes_text, is_copied) in [(true, false), (false, false), (false, true)] {
        let project = Project::new(&FILES);
        write_index(&project, "a.ts", quotes_text);
        project.write("index.ts", REPOINTED);
        if is_copied {
            write_index(&project, "a.ts", quotes_text);
        }
        assert!(import(&project).contains("0 settled, 0 corrected, 2 left as they were"));
        assert_eq!(targets(&project), ["b.ts"]);
    }
}

#[test]
fn the_compilers_edges_go_when_a_barrel_is_repointed_later() {
    let project = Project::new(&FILES);
    write_index(&project, "a.ts", false);
    assert!(import(&project).contains("1 confirmed, 1 settled"));
    assert_eq!(targets(&project), ["a.ts", "a.ts"]);
    project.write("index.ts", REPOINTED);
    assert_eq!(targets(&project), ["b.ts"]);
}

#[test]
fn an_index_that_was_copied_after_an_edit_settles_nothing_that_the_edit_touched() {
    for (edited, expected) in [("pay();\nload().buy();\n", 1), ("xpay();\nload().pay();\n", 0)] {
        let project = Project::new(&FILES);
        project.write("use.ts", format!("import {{ pay }} from './index';\n{edited}"));
        write_index(&project, "a.ts", false);
        assert!(import(&project).contains("0 settled"));
        assert_eq!(targets(&project).len(), expected);
    }
}

#[test]
fn an_index_that_quotes_the_current_text_corrects_rutter() {
    let project = Project::new(&FILES);
    write_index(&project, "b.ts", true);
    assert!(import(&project).contains("1 settled, 1 corrected"));
    assert_eq!(targets(&project), ["b.ts", "b.ts"]);
}
