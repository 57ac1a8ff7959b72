//! Generated projects whose cost once grew faster than their size. `bench/growth.py` times them; here they must be right.

use serde_json::{Value, json};

use crate::support::{Project, column};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

/// Each proven call of `name`, as the file of the call and the place of its target.
fn proven(project: &Project, name: &str) -> Vec<String> {
    let rows = project.run(&["export", "calls"]);
    let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
    let text = |row: &Value, key: &str| row[key].as_str().unwrap().to_owned();
    let shown = |row: Value| format!("{} -> {}:{}", text(&row, "file"), text(&row, "target_file"), row["target_line"]);
    rows.filter(|row| row["name"].as_str().is_some_and(|it| it == name || name.is_empty())).map(shown).collect()
}

/// Makes each edit in turn. An empty text deletes its file.
fn assert_edits_give_a_fresh_graph(project: &Project, edits: &[(&str, &str)]) {
    let relations = "MATCH (a)-[r:IMPLEMENTS|OVERRIDES]->(b) RETURN a.file, a.line, b.file, b.line ORDER BY a.file, \
                     a.line, b.file, b.line";
    let graph = || {
        project.run(&["export", "references", "--possible"])
            + &project.run(&["query", relations, "--token-budget=50000"])
    };
    let mut before = graph();
    for (path, text) in edits {
        match *text {
            "" => std::fs::remove_file(project.root().join(path)).unwrap(),
            _ => project.write(path, text),
        }
        let edited = graph();
        project.call("index_update", json!({"action": "rebuild", "stage": "edges"}));
        assert!(edited == graph(), "after the edit of {path}");
        assert!(edited != before, "the edit of {path} tests nothing");
        before = edited;
    }
}

fn rust_globs(modules: usize) -> Project {
    let project = Project::new(&[("Cargo.toml", "[package]\nname = \"globs\"\n")]);
    project.write("src/lib.rs", lines(modules, |n| format!("mod m{n};\npub use m{n}::*;")));
    for n in 0..modules {
        let body = format!("pub fn f{n}() {{ f{}(); }}\nfn hidden() {{}}\n", (n + 1) % modules);
        project.write(&format!("src/m{n}.rs"), format!("use crate::*;\nuse std::io::prelude::*;\n{body}"));
    }
    project
}

#[test]
fn calls_through_rust_glob_re_exports_are_proven() {
    for modules in [3, 12, 60, 300] {
        let project = rust_globs(modules);
        assert_eq!(proven(&project, "").len(), modules);
        assert_eq!(proven(&project, "f1"), ["src/m0.rs -> src/m1.rs:3"]);
    }
    assert_edits_give_a_fresh_graph(
        &rust_globs(20),
        &[
            ("src/m5.rs", "use crate::*;\nfn f5() { f6(); }\n"),
            ("src/m9.rs", "use crate::*;\nmod inner;\npub use inner::*;\n"),
            ("src/m9/inner.rs", "pub fn f5() {}\npub fn f9() {}\n"),
            ("src/m9.rs", "use crate::*;\nmod inner;\nuse inner::*;\n"),
        ],
    );
}

#[test]
fn globs_that_lead_round_in_circles_hide_no_name() {
    let libraries = lines(30, |n| format!("use library{n}::*;"));
    let root = format!("mod a;\nuse a::*;\n{libraries}fn main() {{ pay(); }}\n");
    assert_eq!(proven(&Project::new(&[("src/main.rs", &root), ("src/a.rs", "pub fn pay() {}\n")]), "pay").len(), 1);

    let project = Project::new(&[("base.py", "def pay(): ...\n"), ("app.py", "from m0 import *\npay()\n")]);
    for n in 0..14 {
        let first = if n == 0 { "from base import *\n" } else { "" };
        project.write(&format!("m{n}.py"), first.to_owned() + &lines(14, |other| format!("from m{other} import *")));
    }
    assert_eq!(proven(&project, "pay"), ["app.py -> base.py:1"]);
}

#[test]
fn calls_through_a_barrel_follow_the_edits_behind_it() {
    let project = Project::new(&[("lib/index.ts", &lines(100, |n| format!("export * from './m{n}';")))]);
    for n in 0..100 {
        project.write(&format!("lib/m{n}.ts"), format!("export function f{n}() {{ return {n}; }}\n"));
        project.write(&format!("u{n}.ts"), format!("import {{ f{n} }} from './lib';\nf{n}();\n"));
    }
    assert_eq!(proven(&project, "").len(), 100);
    assert_edits_give_a_fresh_graph(
        &project,
        &[
            ("lib/m50.ts", "export function f7() {}\n"),
            ("lib/m50.ts", "export * from './moved';\n"),
            ("lib/moved.js", "module.exports = { f50() {} };\n"),
            ("lib/moved.ts", "export function f50() {}\n"),
            ("lib/moved.ts", ""),
            ("lib/m3.ts", ""),
            ("lib/index.ts", "export * from './m1';\nexport * from './m50';\n"),
        ],
    );
}

#[test]
fn a_python_package_passes_on_its_submodules_through_a_barrel() {
    let stars = lines(6, |n| format!("from .p{n} import *"));
    let project = Project::new(&[("shop/__init__.py", &stars), ("app.py", "from shop import tax\ntax.rate()\n")]);
    (0..6).for_each(|n| project.write(&format!("shop/p{n}/__init__.py"), "__all__ = ['tax']\n"));
    assert_edits_give_a_fresh_graph(&project, &[("shop/p2/tax.py", "def rate(): ...\n")]);
    assert_eq!(proven(&project, "rate"), ["app.py -> shop/p2/tax.py:1"]);
}

#[test]
fn one_of_a_thousand_overloads_is_proven_and_an_untyped_call_stays_possible() {
    let types = lines(1000, |n| format!("class T{n} {{}}"));
    let methods = lines(1000, |n| format!("  void f(T{n} x) {{}}"));
    let calls = "class B extends T7 { void g(A a, T500 x) { a.f(x);\n a.f(this);\n a.f(Library.get()); } }";
    let project =
        Project::new(&[("T.java", &types), ("A.java", &format!("class A {{\n{methods}}}")), ("B.java", calls)]);
    assert_eq!(proven(&project, "f"), ["B.java -> A.java:502", "B.java -> A.java:9"]);
    assert!(project.run(&["callers", "A.java:900"]).contains("a.f(Library.get())"));
}

#[test]
fn a_method_from_far_up_a_hierarchy_is_never_taken_for_a_librarys() {
    let project = Project::new(&[("C0.java", "class C0 { void m0() {} }\n")]);
    for n in 1..300 {
        let class = format!("class C{n} extends C{0} {{ void m{n}() {{ m{0}(); m0(); }} }}\n", n - 1);
        project.write(&format!("C{n}.java"), class);
    }
    assert_eq!(proven(&project, "m298"), ["C299.java -> C298.java:1"]);
    assert!(proven(&project, "m0").contains(&"C90.java -> C0.java:1".to_owned()));
    assert!(
        project.run(&["export", "calls", "--possible"]).lines().filter(|row| row.contains("\"m0\"")).count() >= 300
    );
}

const STORE: &str = "type Store interface{ Save(key string) error }\n";
const DISK: &str = "type disk struct{}\nfunc (d disk) Save(key string) error { return nil }\n";

fn go_packages() -> Project {
    let project = Project::new(&[("go.mod", "module example.com/many\n")]);
    (0..50).for_each(|n| project.write(&format!("p{n}/p.go"), format!("package p{n}\n{STORE}{DISK}")));
    project
}

#[test]
fn a_type_implements_every_copy_of_a_go_interface() {
    let project = go_packages();
    project.write("p7/use.go", "package p7\nfunc Keep(s Store) { s.Save(\"k\") }\n");
    project.write("p8/both.go", "package p8\ntype Both interface{ Store }\n");
    let count = |query: &str| project.call("graph_query", json!({"query": query}))["rows"][0][0].as_u64().unwrap();
    for interface in ["{file: 'p33/p.go'}", "{name: 'Both'}"] {
        let heirs = format!("MATCH (t {{name: 'disk'}})-[:IMPLEMENTS*1..2]->({interface}) RETURN count(DISTINCT t)");
        assert_eq!(count(&heirs), 50, "{interface}");
    }
    assert!(count("MATCH ()-[r:IMPLEMENTS]->() RETURN count(r)") < 300);
    assert!(project.run(&["callers", "p41/p.go:4"]).contains("p7/use.go"));
    assert_edits_give_a_fresh_graph(
        &project,
        &[
            ("p0/p.go", "package p0\ntype Store interface{ Save(key int) error }\n"),
            ("p20/p.go", "package p20\ntype Store interface{ Save(key int) error }\n"),
            ("p1/p.go", ""),
            ("p8/both.go", ""),
            ("a/a.go", &format!("package a\n{STORE}")),
        ],
    );
}

#[test]
fn a_type_implements_every_copy_of_a_go_interface_that_embeds_another() {
    let project = go_packages();
    let more = "type Full interface{ Store; Close() }\nfunc (d disk) Close() {}\n";
    (0..50).for_each(|n| project.write(&format!("p{n}/full.go"), format!("package p{n}\n{more}")));
    project.write("q/q.go", format!("package q\n{DISK}"));
    let count = |query: &str| project.call("graph_query", json!({"query": query}))["rows"][0][0].as_u64().unwrap();
    for (file, types) in [("p33/p.go", 51), ("p33/full.go", 50)] {
        let heirs =
            format!("MATCH (t {{name: 'disk'}})-[:IMPLEMENTS*1..2]->({{file: '{file}'}}) RETURN count(DISTINCT t)");
        assert_eq!(count(&heirs), types, "{file}");
    }
    assert!(count("MATCH ()-[r:IMPLEMENTS]->() RETURN count(r)") < 500);
    assert_edits_give_a_fresh_graph(
        &project,
        &[("p0/full.go", ""), ("p1/p.go", "package p1\ntype Store interface{ Save() }\n")],
    );
}

#[test]
fn dead_code_among_namesakes_lists_only_what_nothing_may_call() {
    let dead = |project: &Project| {
        let all = json!({"view": "dead_code", "include_exported": true, "token_budget": 50000});
        let mut names = column(&project.call("code_architecture", all)["deadCode"], "name");
        names.sort();
        names.dedup();
        names
    };
    let project = go_packages();
    project.write("p7/spare.go", "package p7\ntype spare struct{}\n");
    assert_eq!(dead(&project), ["Store", "spare"]);

    let project = Project::new(&[("other.js", "export const keep = (it) => it.drop();\nkeep();\n")]);
    project.write("all.py", lines(300, |n| format!("class C{n}:\n    def save(self): ...\n    def drop(self): ...")));
    project.write("use.py", lines(300, |n| format!("thing{n}.save()")));
    assert!(!dead(&project).contains(&"save".to_owned()) && dead(&project).contains(&"drop".to_owned()));
}
