//! `checkpoint`, `restore` and `restore_points`.

mod crashes;
#[cfg(target_os = "linux")]
mod permissions;
mod refactor;
mod refusals;
mod symbols;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Client, Project, column};

const CART: &str = "def total(items):\n    return sum(items)\n";
const PAY: &str = "from cart import total\n\ndef pay():\n    return total([1])\n";

fn shop() -> (Project, Client) {
    let project = Project::new(&[("cart.py", CART), ("pay.py", PAY)]);
    project.commit_all();
    let client = project.serve(&["--toolsets", "code,edit"]);
    (project, client)
}

fn read(project: &Project, path: &str) -> Vec<u8> {
    fs::read(project.root().join(path)).unwrap()
}

fn checkpoint(client: &mut Client, edits: Value) -> Value {
    client.json("checkpoint", json!({"edits": edits}))["pointId"].take()
}

#[test]
fn the_toolset_is_opt_in_and_read_only_turns_its_writing_tools_off() {
    let (project, _) = shop();
    let edits = json!({"edits": [{"path": "cart.py", "content": ""}]});
    assert!(project.serve(&[]).error("checkpoint", edits.clone()).contains("add `edit` to --toolsets"));
    let mut client = project.serve(&["--toolsets", "edit,lint", "--read-only"]);
    assert_eq!(column(&client.tools(), "name"), ["restore_points"]);
    assert!(client.error("checkpoint", edits).contains("--read-only"));
    assert_eq!(read(&project, "cart.py"), CART.as_bytes());
}

#[test]
fn a_checkpoint_reports_its_diff_and_what_it_broke_and_a_dry_run_says_the_same() {
    let (project, mut client) = shop();
    let edits = json!([
        {"path": "cart.py", "symbol": "total", "content": "def total(items, tax):\n    return sum(items)"},
        {"path": "cart.py", "search": "sum(items)", "replace": "sum(items) * eval(tax)", "content": ""},
        {"path": "docs/new/tax.txt", "content": "20%\n"},
    ]);
    let preview = client.json("checkpoint", json!({"edits": edits, "dry_run": true}));
    assert_eq!((column(&preview["broken"], "file"), &preview["pointId"]), (vec!["pay.py".into()], &Value::Null));
    assert_eq!(project.git("status --porcelain"), "");

    let text = client.text("checkpoint", json!({"edits": edits, "message": "Add tax"}));
    expect_test::expect![[r#"
        root: /project
        Changed 2 files. To undo it, restore point 1.
        1 use broken:
        pay.py:4 in pay: total now needs `tax`
        4	return total([1])
        cart.py:2 [high] eval: Text is run as code: the input is variable. Parse it as data, or choose from a fixed table of functions.
        modified cart.py (+2 -2; hash 4022ab687890)
        @@ -1 +1 @@
        -def total(items):
        -    return sum(items)
        +def total(items, tax):
        +    return sum(items) * eval(tax)
        added docs/new/tax.txt (+1 -0; hash 5dc9a5bae222)
        @@ -0 +1 @@
        +20%"#]].assert_eq(&project.tidy(&text));
    assert!(client.text("code_search", json!({"query": "total"})).contains("def total(items, tax)"));
    let points = client.json("restore_points", json!({}))["points"].take();
    assert_eq!(
        (&points[0]["message"], &points[0]["files"]),
        (&json!("Add tax"), &json!(["cart.py", "docs/new/tax.txt"]))
    );
    assert_eq!(project.git("rev-list --all --count"), "1\n");
}

#[test]
fn restore_brings_back_the_exact_bytes_and_can_itself_be_undone() {
    let (project, mut client) = shop();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    project.write("wide.py", utf16("\u{feff}größe = 1\r\nb = 2\r\n"));
    let point = checkpoint(
        &mut client,
        json!([
            {"path": "wide.py", "search": "1\nb", "replace": "3\nc = 4\nb"},
            {"path": "a/b/new.py", "content": ""},
            {"path": "a/other.py", "content": "x = 1\r\n"},
            {"path": "pay.py", "delete": true},
        ]),
    );
    let is_edited = || {
        assert_eq!(read(&project, "wide.py"), utf16("\u{feff}größe = 3\r\nc = 4\r\nb = 2\r\n"));
        assert_eq!((read(&project, "a/b/new.py"), read(&project, "a/other.py")), (Vec::new(), b"x = 1\r\n".into()));
        assert!(!project.root().join("pay.py").exists());
    };
    is_edited();
    let undo = client.json("restore", json!({"point_id": point}))["pointId"].take();
    assert_eq!(read(&project, "wide.py"), utf16("\u{feff}größe = 1\r\nb = 2\r\n"));
    assert_eq!(project.git("status --porcelain"), "?? wide.py\n");
    assert!(!project.root().join("a").exists());
    assert!(client.text("restore", json!({"point_id": point})).contains("Nothing to change"));
    project.run(&["restore", undo.as_str().unwrap()]);
    is_edited();
}

#[cfg(unix)]
#[test]
fn a_files_mode_is_kept_and_comes_back_with_it() {
    use std::os::unix::fs::PermissionsExt;
    let (project, mut client) = shop();
    let mode = || project.root().join("pay.py").metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(project.root().join("pay.py"), fs::Permissions::from_mode(0o750)).unwrap();
    checkpoint(&mut client, json!([{"path": "pay.py", "content": "pass\n"}]));
    assert_eq!(mode(), 0o750);
    let point = checkpoint(&mut client, json!([{"path": "pay.py", "delete": true}]));
    client.json("restore", json!({"point_id": point}));
    assert_eq!(mode(), 0o750);
}

#[test]
fn later_changes_are_overwritten_only_by_force_and_even_then_are_kept() {
    let (project, mut client) = shop();
    let point =
        checkpoint(&mut client, json!([{"path": "cart.py", "content": "a = 1\n"}, {"path": "pay.py", "content": ""}]));
    project.write("cart.py", "mine = 1\n");
    assert!(client.error("restore", json!({"point_id": point})).contains("changed since point 1: cart.py."));
    assert_eq!(read(&project, "pay.py"), b"");
    let forced = client.json("restore", json!({"point_id": point, "force": true}))["pointId"].take();
    assert_eq!(read(&project, "cart.py"), CART.as_bytes());
    client.json("restore", json!({"point_id": forced}));
    assert_eq!(read(&project, "cart.py"), b"mine = 1\n");
}

#[test]
fn each_worktree_has_its_own_last_hundred_points_which_move_with_it() {
    let (project, mut client) = shop();
    project.git("worktree add -q ../twin");
    let in_twin = json!({"edits": [{"path": "cart.py", "content": ""}], "root": project.beside("twin")});
    let twins = client.json("checkpoint", in_twin)["pointId"].take();
    assert!(client.error("restore", json!({"point_id": twins})).contains("this worktree has no restore point"));
    for count in 0..102 {
        checkpoint(&mut client, json!([{"path": "count.txt", "content": count.to_string()}]));
    }
    let ids = column(&client.json("restore_points", json!({}))["points"], "pointId");
    assert_eq!((ids.len(), &*ids[0], &*ids[99]), (100, "103", "4"));
    client.json("restore", json!({"point_id": twins, "root": project.beside("twin")}));
    assert_eq!(read(&project, "../twin/cart.py"), CART.as_bytes());
    client.close();

    fs::rename(project.root(), project.beside("moved")).unwrap();
    fs::create_dir(project.root()).unwrap();
    project.run(&["restore", "103", "--root", "../moved"]);
    assert_eq!(read(&project, "../moved/count.txt"), b"100");
}
