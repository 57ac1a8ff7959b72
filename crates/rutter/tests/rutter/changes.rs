//! `code_changes` on real git repositories.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, column};

const CART: &str = "\
class Cart:
    def total(self, tax):
        return tax + 1

    def clear(self):
        self.items = []

def discount(cart):
    return 1

def legacy():
    count = 2
    return count
";

const CHECKOUT: &str = "\
from shop.cart import Cart, discount, legacy

def pay(cart: Cart):
    cart.total(1)
    cart.total(tax=2)
    discount(cart)
    return legacy()
";

const TEST: &str = "from shop.checkout import pay\n\ndef test_pay():\n    pay(None)\n";

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.git("init -q -b main");
    commit(&project);
    project
}

fn commit(project: &Project) {
    project.git("add -A");
    project.git("commit -q -m step");
}

fn shop() -> Project {
    committed(&[("shop/cart.py", CART), ("shop/checkout.py", CHECKOUT), ("tests/test_pay.py", TEST)])
}

fn broken(project: &Project) -> Vec<String> {
    let result = project.call("code_changes", json!({}));
    let line = |site: &Value| format!("{}:{} {}", site["file"], site["line"], site["reason"]).replace('"', "");
    result["broken"].as_array().unwrap().iter().map(line).collect()
}

/// What is broken once `from` reads `to` in the first file.
fn broken_by(files: &[(&str, &str)], from: &str, to: &str) -> Vec<String> {
    let project = committed(files);
    assert!(files[0].1.contains(from));
    project.write(files[0].0, files[0].1.replacen(from, to, 1));
    broken(&project)
}

fn files(project: &Project, arguments: Value) -> Vec<String> {
    let rows = &project.call("code_changes", arguments)["files"];
    column(rows, "status").iter().zip(column(rows, "file")).map(|(status, file)| format!("{status} {file}")).collect()
}

#[test]
fn each_view_reads_well() {
    let project = shop();
    let cart =
        CART.replace("tax):", "tax, currency):").replace("legacy", "fallback").replace("items = []", "items = {}");
    project
        .write("shop/cart.py", cart.replace("def discount(cart):\n    return 1", "def fresh(a, b):\n    fallback()"));
    project.write("NOTES.txt", "hello\n");
    expect![[r#"
        root: /project
        2 files changed since HEAD (+6 -5): 5 symbols, 6 uses broken, 1 test to run.
        Broken:
        shop/checkout.py:1: legacy is now called fallback
        1	from shop.cart import Cart, discount, legacy
        shop/checkout.py:1: discount is gone
        1	from shop.cart import Cart, discount, legacy
        shop/checkout.py:4 in pay: Cart.total now needs `currency`
        4	cart.total(1)
        shop/checkout.py:5 in pay: Cart.total now needs `currency`
        5	cart.total(tax=2)
        shop/checkout.py:6 in pay: discount is gone
        6	discount(cart)
        shop/checkout.py:7 in pay: legacy is now called fallback
        7	return legacy()
        Symbols:
        [high] signature of method Cart.total (shop/cart.py:2): breaks 2 uses, 1 dependent, public
        [high] renamed function fallback (shop/cart.py:11), was legacy (shop/cart.py:11): breaks 2 uses, 1 dependent, public
        [high] removed function discount (shop/cart.py:8): breaks 2 uses, public
        [low] body of method Cart.clear (shop/cart.py:5): 0 dependents, no test is known to run it
        [low] added function fresh (shop/cart.py:8): 0 dependents, no test reaches it
        Tests to run:
        tests/test_pay.py: test_pay (through pay)
        Commands:
        python -m pytest tests/test_pay.py
        Files:
        added NOTES.txt (+1 -0; untracked)
        modified shop/cart.py (+5 -5; unstaged)
        root: /project
        2 files changed since HEAD (+6 -5).
        Files:
        added NOTES.txt (+1 -0; untracked)
        modified shop/cart.py (+5 -5; unstaged)
        root: /project
        2 files changed since HEAD (+6 -5).
        File NOTES.txt:
        @@ -0 +1 @@
        +hello
        File shop/cart.py:
        @@ -1 +1 @@ Cart.total
         class Cart:
        -    def total(self, tax):
        +    def total(self, tax, currency):
                 return tax + 1

             def clear(self):
        -        self.items = []
        +        self.items = {}

        -def discount(cart):
        -    return 1
        +def fresh(a, b):
        +    fallback()

        -def legacy():
        +def fallback():
             count = 2
             return count
        root: /project
        2 files changed since HEAD (+6 -5): 5 symbols.
        Symbols:
        signature of method Cart.total (shop/cart.py:2)
        body of method Cart.clear (shop/cart.py:5)
        added function fresh (shop/cart.py:8)
        renamed function fallback (shop/cart.py:11), was legacy (shop/cart.py:11)
        removed function discount (shop/cart.py:8)
        Edges:
        added: fresh calls fallback (shop/cart.py:11)
        removed: shop/checkout.py imports discount (shop/cart.py:8)
        removed: pay calls discount (shop/cart.py:8)
    "#]].assert_eq(
        &["impact", "status", "hunks", "graph"].map(|view| project.run(&["changes", "--view", view])).concat().replace("\n \n", "\n\n"),
    );
}

#[test]
fn layout_and_comments_change_no_symbol() {
    let project = shop();
    project.write(
        "shop/cart.py",
        CART.replace("(self, tax):", "(\n        self,\n        tax,  # why\n    ):").replace('\n', "\r\n"),
    );
    let result = project.call("code_changes", json!({}));
    assert_eq!((&result["symbols"], &result["broken"]), (&json!([]), &json!([])));
    assert_eq!(column(&result["files"], "file"), ["shop/cart.py"]);
}

#[test]
fn a_caller_that_was_mended_is_not_broken_and_one_that_was_missed_is() {
    let project = shop();
    project.write("shop/cart.py", CART.replace("tax):", "tax, currency):"));
    project.write("shop/checkout.py", format!("# moved down\n{}", CHECKOUT.replace("total(1)", "total(1, 'EUR')")));
    assert_eq!(broken(&project), ["shop/checkout.py:6 now needs `currency`"]);
}

#[test]
fn arguments_are_checked_by_number_and_name() {
    let files = [("shop/cart.py", CART), ("shop/checkout.py", CHECKOUT)];
    assert_eq!(broken_by(&files, "tax):", "tax, currency=None):"), [""; 0]);
    // The body still reads `tax`.
    let unbound = "shop/cart.py:3 is not defined or imported";
    assert_eq!(broken_by(&files, "tax):", "*rest, **more):"), [unbound]);
    assert_eq!(
        broken_by(&files, "tax):", "rate):"),
        [unbound, "shop/checkout.py:5 is given `tax`, which it no longer takes"]
    );
    assert_eq!(
        broken_by(&files, "discount(cart)", "discount()"),
        ["shop/checkout.py:6 is given 1 argument, and now takes at most 0"]
    );
}

#[test]
fn a_receiver_that_is_passed_by_hand_counts_as_an_argument() {
    let source = "class A:\n    def run(self): pass\nA.run(A())\nA().run()\n";
    assert_eq!(broken_by(&[("a.py", source)], "(self)", "(self, n)"), ["a.py:3 now needs `n`", "a.py:4 now needs `n`"]);
}

#[test]
fn a_local_function_has_callers_too() {
    let source = "def outer():\n    def inner(): pass\n    inner()\n";
    assert_eq!(broken_by(&[("a.py", source)], "inner():", "inner(n):"), ["a.py:3 now needs `n`"]);
}

#[test]
fn a_removed_override_falls_back_on_the_inherited_method() {
    let source =
        "class A:\n    def run(self): pass\nclass B(A):\n    def run(self): return 1\n    size = 1\nB().run()\n";
    assert_eq!(broken_by(&[("a.py", source)], "    def run(self): return 1\n", ""), [""; 0]);
}

#[test]
fn an_interface_change_names_the_implementations_that_it_leaves_behind() {
    let shape = "pub trait Shape {\n    fn area(&self) -> u8;\n}\nmod square;\n";
    let square = "struct Square;\nimpl crate::Shape for Square {\n    fn area(&self) -> u8 { 1 }\n}\n";
    let files = [("src/lib.rs", shape), ("src/square.rs", square)];
    assert_eq!(
        broken_by(&files, "&self", "&self, scale: u8"),
        ["src/square.rs:3 has new parameters, and this override still has the old ones"]
    );
    assert_eq!(
        broken_by(&files, "u8;", "u8;\n    fn name(&self);"),
        ["src/square.rs:1 is required, and this type lacks it"]
    );
    assert_eq!(broken_by(&files, "u8;", "u8;\n    fn name(&self) {}"), [""; 0]);
    assert_eq!(
        broken_by(&files, "    fn area(&self) -> u8;\n", ""),
        ["src/square.rs:3 is no longer there for this method to override"]
    );
    assert_eq!(
        broken_by(&[files[1], files[0]], "    fn area(&self) -> u8 { 1 }\n", ""),
        ["src/square.rs:1 is gone, and Shape requires it"]
    );
}

#[test]
fn a_renamed_file_breaks_its_imports_and_changes_no_symbol() {
    let project = shop();
    project.git("mv shop/checkout.py shop/till.py");
    let result = project.call("code_changes", json!({}));
    assert_eq!(result["files"][0]["oldFile"], "shop/checkout.py");
    assert_eq!(result["symbols"], json!([]));
    assert_eq!(broken(&project), ["tests/test_pay.py:1 has moved to shop/till.py"]);
}

#[test]
fn a_function_is_followed_to_another_file() {
    let project = shop();
    let (rest, legacy) = CART.split_at(CART.find("def legacy").unwrap());
    project.write("shop/cart.py", rest);
    project.write("shop/old.py", legacy);
    assert_eq!(column(&project.call("code_changes", json!({"path": "shop/cart.py"}))["symbols"], "change"), ["moved"]);
    assert_eq!(
        broken(&project),
        ["shop/checkout.py:1 has moved to shop/old.py", "shop/checkout.py:7 has moved to shop/old.py"]
    );
    project.write("shop/cart.py", format!("{rest}from shop.old import legacy\n"));
    assert_eq!(broken(&project), [""; 0]);
}

#[test]
fn base_covers_the_branch_since_it_forked() {
    let project = shop();
    project.git("branch feature");
    project.write("on_main.py", "x = 1\n");
    commit(&project);
    project.git("checkout -q --detach feature");
    project.write("on_branch.py", "y = 1\n");
    commit(&project);
    project.write("staged.py", "z = 1\n");
    project.git("add staged.py");
    assert_eq!(files(&project, json!({})), ["added staged.py"]);
    assert_eq!(files(&project, json!({"base": "main"})), ["added on_branch.py", "added staged.py"]);
}

#[test]
fn the_notes_and_specs_of_changed_code_are_shown() {
    let source = "import os\n\n# implements SPEC-001\ndef rate():\n    return 1\n";
    let project = committed(&[("tax.py", source), ("specs/SPEC-001.md", "# SPEC-001: Tax rates\n")]);
    let note = "The rate is rounded down because the tax office asks for whole cents.";
    project.call("memory_store", json!({"content": note, "anchors": ["rate"]}));
    project.write("tax.py", source.replace("return 1", "return 2"));
    let answer = project.run(&["changes"]);
    assert!(answer.contains("SPEC-001") && answer.contains(note), "{answer}");
}

#[test]
fn history_names_the_file_that_was_forgotten() {
    let project = shop();
    for step in 0..3 {
        project.write("schema.sql", format!("-- {step}\n"));
        project.write("shop/cart.py", format!("{CART}# {step}\n"));
        commit(&project);
    }
    project.write("shop/cart.py", CART);
    assert_eq!(column(&project.call("code_changes", json!({}))["companions"], "file"), ["schema.sql"]);
}

#[test]
fn a_repository_with_no_commit_has_only_added_files() {
    let project = Project::new(&[("a.py", "def f(): pass\n")]);
    project.git("init -q");
    assert_eq!(files(&project, json!({})), ["added a.py"]);
}

#[test]
fn worktrees_shallow_clones_and_subfolders_work() {
    let project = shop();
    project.write("second.py", "x = 1\n");
    commit(&project);
    project.git("worktree add -q ../linked");
    project.git("clone -q --no-local --depth 1 . ../shallow");
    for (root, file) in [("linked", "shop/cart.py"), ("shallow", "shop/cart.py"), ("project/shop", "cart.py")] {
        project.write(&format!("../{root}/{file}"), "gone = 1\n");
        let answer = project.run(&["changes", "--view=status", "--root", project.beside(root).to_str().unwrap()]);
        assert!(answer.contains(&format!("Files:\nmodified {file} (+1 -13; unstaged)")), "{answer}");
    }
    let done = project.try_run(&["changes", "--base=HEAD~1", "--root", project.beside("shallow").to_str().unwrap()]);
    assert!(done.stderr.contains("git fetch --unshallow"), "{done:?}");
}

#[test]
fn a_sparse_checkout_deletes_nothing() {
    let project = shop();
    project.git("sparse-checkout set shop");
    project.write("shop/cart.py", format!("{CART}# note\n"));
    assert_eq!(files(&project, json!({})), ["modified shop/cart.py"]);
}

#[test]
fn a_change_inside_a_submodule_is_seen() {
    let project = shop();
    project.git("clone -q . ../library");
    project.git("-c protocol.file.allow=always submodule add -q ../library lib");
    commit(&project);
    assert_eq!(files(&project, json!({})), [""; 0]);
    project.write("lib/shop/cart.py", CART.replace("return 1", "return 2"));
    assert_eq!(files(&project, json!({})), ["modified lib/shop/cart.py"]);
}

#[test]
fn the_repositorys_own_programs_never_run() {
    let project = committed(&[("a.py", "x = 1\n"), (".gitattributes", "* filter=trap diff=trap\n")]);
    let config = std::fs::read_to_string(project.root().join(".git/config")).unwrap();
    let traps =
        "[filter \"trap\"]\nclean = touch ran\n[diff \"trap\"]\ntextconv = touch ran\n[core]\nfsmonitor = touch ran\n";
    project.write(".git/config", config + traps);
    project.write("a.py", "x = 2\n");
    assert!(project.run(&["changes", "--view=hunks"]).contains("+x = 2"));
    assert!(!project.root().join("ran").exists());
}

#[test]
fn what_cannot_be_compared_says_why() {
    let error = |project: &Project, words: &[&str]| {
        let done = project.try_run(words);
        assert_eq!(done.code, 1, "{done:?}");
        done.stderr
    };
    assert!(error(&Project::new(&[("a.py", "x = 1\n")]), &["changes"]).contains("not in a git repository"));
    let project = shop();
    assert!(error(&project, &["changes", "--base=nowhere"]).contains("\"nowhere\" names no commit"));
    project.write(".git/reftable/tables.list", "");
    assert!(error(&project, &["changes"]).contains("git refs migrate --ref-format=files"));
}

#[test]
fn a_large_change_is_followed_to_its_last_symbol() {
    let code = |value: u8| (0..600).map(|at| format!("def job_{at}():\n    return {value}\n")).collect::<String>();
    let project = committed(&[
        ("jobs.py", &code(1)),
        ("run.py", "from jobs import job_599\ndef run():\n    job_599()\ndef main():\n    run()\n"),
        ("tests/test_run.py", "from run import main\ndef test_main():\n    main()\n"),
    ]);
    project.write("jobs.py", code(2));
    let result = project.call("code_changes", json!({}));
    assert_eq!(column(&result["tests"], "name"), ["test_main"]);
    let last = result["symbols"].as_array().unwrap().iter().find(|it| it["name"] == "job_599").unwrap();
    assert_eq!((&last["dependents"], &last["tested"]), (&json!(2), &json!(true)));
}
