//! `code_architecture`.

mod across;
mod clusters;
mod edits;
mod infrastructure;
mod packages;
mod python;
mod routes;

use expect_test::expect;
use serde_json::json;

use crate::support::{Project, column};

fn layered() -> Project {
    Project::new(&[
        ("pyproject.toml", "[project]\nname = \"shop\"\n\n[project.scripts]\nshop = \"web.main:main\"\n"),
        ("web/__init__.py", "\"\"\"Pages for buyers.\"\"\"\n"),
        ("web/main.py", "from core.cart import total\n\ndef main():\n    if total([]):\n        total([1])\n"),
        ("core/__init__.py", "\"\"\"Carts and prices.\"\"\"\n"),
        (
            "core/cart.py",
            "from store.rows import load\n\ndef total(items):\n    for item in items:\n        if item and load(item):\n            return load(item)\n",
        ),
        ("store/__init__.py", "\"\"\"Tables.\"\"\"\n"),
        ("store/rows.py", "def load(key):\n    if key:\n        return key\n    return None\n\n\n"),
        ("tests/test_cart.py", "from core.cart import total\n\ndef test_total():\n    total([])\n"),
        ("docs/ADR-001.md", "# ADR-001: Keep prices in cents\n\nStatus: accepted\n"),
    ])
}

#[test]
fn the_overview_names_the_parts_and_their_layers() {
    expect![[r#"
        root: /project
        6 source files of 20 lines, and 1 test file.
        Languages: python 100%
        Packages: shop (python)
        Entry points: shop = web.main:main, main (web/main.py:3)
        3 modules, largest first, each -> what it uses most:
          core (2 files, 7 lines): Carts and prices. -> store
          store (2 files, 7 lines): Tables.
          web (2 files, 6 lines): Pages for buyers. -> core
        Layers, top first: web > core > store
        Hotspots:
          core/cart.py: 1 dependent, complexity 3
          store/rows.py: 1 dependent, complexity 1
          web/main.py: 0 dependents, complexity 1
        1 decision in force:
          ADR-001 "Keep prices in cents" (docs/ADR-001.md)
    "#]]
    .assert_eq(&layered().run(&["architecture"]));
}

#[test]
fn modules_are_drawn_as_mermaid_with_their_names_kept_as_text() {
    let project = layered();
    project.write("a]b/x.py", "x = 1\n");
    expect![[r#"
        root: /project
        4 modules and 2 dependencies.
        ```mermaid
        graph TD
          m0["a#93;b"]
          m1["core"]
          m2["store"]
          m3["web"]
          m1 -->|4| m2
          m3 -->|4| m1
        ```
    "#]]
    .assert_eq(&project.run(&["architecture", "modules", "--mermaid"]));
}

#[test]
fn a_cycle_names_the_import_that_closes_it_and_ends_when_that_is_deferred() {
    let project = layered();
    let mut server = project.serve(&["--structured"]);
    let mut cycles = || server.json("code_architecture", json!({"view": "cycles"}))["cycles"].clone();
    assert_eq!(cycles(), json!([]));
    project.write("store/rows.py", "from core.cart import total\n\ndef load(key):\n    return key\n\n\n");
    let found = cycles();
    assert_eq!(column(&found, "level"), ["module", "file"]);
    assert_eq!(found[1]["example"], json!(["core/cart.py", "store/rows.py", "core/cart.py"]));
    assert_eq!(column(&found[1]["closing"], "file"), ["store/rows.py"]);
    project.write("store/rows.py", "def load(key):\n    from core.cart import total\n    return key\n\n\n\n");
    assert_eq!(column(&cycles(), "level"), ["module"]);
}

#[test]
fn hotspots_count_commits_and_name_the_files_that_change_together() {
    let project = layered();
    project.git("init -q");
    for round in 0..5 {
        project.write("store/rows.py", format!("def load(key):\n    if key:\n        return {round}\n"));
        project.write("store/schema.sql", format!("-- {round}\n"));
        project.git("add -A");
        project.git("commit -qm change");
    }
    let first = &project.call("code_architecture", json!({"view": "hotspots"}))["hotspots"][0];
    assert_eq!((&first["file"], &first["commits"]), (&json!("store/rows.py"), &json!(4)));
    assert_eq!(first["changesWith"], json!(["store/schema.sql"]));
}

#[test]
fn dead_code_is_only_what_nothing_could_reach() {
    let source = "import library\n\
        def _dead(n): return _dead(n - 1)\n\
        def _used(): pass\n\
        def _named_in_settings(): pass\n\
        def _on_click(): pass\n\
        @library.hook\n\
        def _decorated(): pass\n\
        def exported(it): return _used(), it._maybe(), globals()['_on_' + it]\n\
        class _Unmade: pass\n\
        class Plain:\n  def _maybe(self): pass\n  def _idle(self): pass\n  def __len__(self): return 0\n\
        class Heir(library.Base):\n  def _hook(self): pass\n";
    let project = Project::new(&[
        ("app.py", source),
        ("os_linux.go", "package main\nfunc page() {}\nfunc Start() { page() }\n"),
        ("os_windows.go", "package main\nfunc page() {}\n"),
        ("settings.yaml", "start: app._named_in_settings\n"),
        ("main.go", "package main\nfunc main() {}\nfunc init() {}\n// idle waits.\nfunc idle() {}\n"),
        ("tests/test_app.py", "def _helper(): pass\n"),
    ]);
    let names = |arguments| column(&project.call("code_architecture", arguments)["deadCode"], "name");
    assert_eq!(names(json!({"view": "dead_code"})), ["_dead", "_Unmade", "_idle", "idle"]);
    assert!(names(json!({"view": "dead_code", "include_exported": true})).contains(&"exported".to_owned()));
}

#[test]
fn a_copy_with_other_names_is_a_duplicate_and_another_function_is_not() {
    let copy = |name: &str, it: &str| {
        format!(
            "def {name}({it}s, limit):\n    found = {{}}\n    for {it} in sorted({it}s, key=len):\n        \
             if {it}.price > limit and not {it}.hidden:\n            found[{it}.name] = round({it}.price * 2)\n    \
             print('{name}', found.keys())\n    return list(found.items())[:10]\n"
        )
    };
    let other = "def other(path):\n    with open(path) as file:\n        rows = [line.split(',') for line in file]\n    \
                 while rows and len(rows[0]) < 3:\n        rows.pop(0)\n    assert rows, path\n    return dict(rows)\n";
    let project = Project::new(&[("a.py", &copy("dear", "item")), ("b.py", &copy("costly", "row")), ("c.py", other)]);
    let found = project.call("code_architecture", json!({"view": "duplicates"}));
    assert_eq!(found["total"], 1);
    assert_eq!(column(&found["duplicates"][0]["members"], "name"), ["dear", "costly"]);
}

#[test]
fn every_view_answers_for_a_project_with_no_code() {
    let project = Project::new(&[("README.md", "Soon.\n")]);
    let mut server = project.serve(&["--structured"]);
    for view in
        ["overview", "modules", "clusters", "hotspots", "cycles", "dead_code", "duplicates", "routes", "infrastructure"]
    {
        assert_eq!(server.json("code_architecture", json!({"view": view}))["total"], 0, "{view}");
    }
    assert!(server.error("code_architecture", json!({"cluster": "1"})).contains("belongs to view=clusters"));
}

#[test]
fn an_overview_quotes_a_front_file_beside_a_build_script_and_rounds_no_language_away() {
    let body = "pub fn pay() {}\n".repeat(100);
    let project = Project::new(&[
        ("shop/build.rs", "fn main() {}\n"),
        ("shop/src/lib.rs", &format!("//! Sells things.\n{body}")),
        ("bank/src/lib.rs", &body),
        ("post/src/lib.rs", &body),
        ("post/send.py", "def send(): pass\n"),
    ]);
    let shown = project.run(&["architecture"]);
    assert!(shown.contains("Sells things.") && shown.contains("python <1%"), "{shown}");
}
