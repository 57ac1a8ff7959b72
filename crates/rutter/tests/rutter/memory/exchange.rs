use serde_json::json;

use super::{CART, found, note, serve, shop, store};
use crate::support::Project;

const LINES: &str = r#"{"id":"z 1","content":"Café prices include tax","memory_type":"decision","created_at":"2024-05-08T13:56:00Z","session":"s","entities":["tax"]}
{"id":"a/2","content":"Short","memory_type":"event","created_at":"2024-05-08T13:56:00Z","session":"s","entities":[]}
"#;

fn import(project: &Project, bytes: impl AsRef<[u8]>) -> String {
    project.write("../notes.jsonl", bytes);
    project.run(&["memory", "import", "../notes.jsonl"]).trim_end().into()
}

fn export(project: &Project) -> String {
    project.run(&["memory", "export"])
}

#[test]
fn a_file_as_people_save_it_gives_the_same_notes() {
    let utf16 = format!("\u{feff}{LINES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        LINES.into(),
        format!("\u{feff}\r\n{}\r\n", LINES.replace('\n', "\r\n\r\n")).into_bytes(),
        LINES.replace("2024-05-08T13:56:00Z", "2024-05-08 15:56+02:00").trim_end().into(),
        utf16,
    ] {
        let project = shop();
        assert_eq!(import(&project, &saved), "2 notes added, 0 updated, 0 deleted, 0 unchanged");
        assert_eq!(import(&project, &saved), "0 notes added, 0 updated, 0 deleted, 2 unchanged");
        assert_eq!(export(&project), LINES);
    }
}

#[test]
fn a_bad_line_is_named_and_nothing_is_imported() {
    let project = shop();
    for (line, problem) in [
        (r#"{"id":"x","content":"cut"#, "the JSON breaks off"),
        (r#"{"id":"x"}"#, "`content` is missing"),
        (r#"{"content":"x","created_at":"01/02/2024"}"#, "created_at: \"01/02/2024\" is not a date"),
        ("<<<<<<< HEAD", "this is a merge conflict marker"),
    ] {
        project.write("../notes.jsonl", format!("{LINES}\n{line}\n"));
        let done = project.try_run(&["memory", "import", "../notes.jsonl"]);
        assert!(done.code == 1 && done.stderr.contains(&format!("line 4: {problem}")), "{done:?}");
    }
    assert_eq!(export(&project), "");
}

#[test]
fn a_team_merges_notes_corrections_and_deletions() {
    let (ours, theirs) = (shop(), shop());
    let (us, them) = (&mut serve(&ours), &mut serve(&theirs));
    let kept = store(us, "Cart.total rounds once at the end because each line drifted", json!({}));
    let doomed = store(us, "The staging database is reset every night at about two", json!({}));
    let old = export(&ours);
    import(&theirs, &old);
    theirs.write("shop/cart.py", CART.replace(", 2)", ", 3)"));
    let arrived = note(them, &kept);
    assert_eq!((&arrived["imported"], &arrived["anchors"][0]["state"]), (&json!(true), &json!("changed")));

    us.json("memory_forget", json!({"memory_id": doomed, "action": "delete"}));
    let correction = "Cart.total rounds once at the end, now to three places for fuel";
    them.json("memory_forget", json!({"memory_id": kept, "action": "correct", "correction": correction}));
    assert!(!export(&ours).contains("staging"));
    let union = [export(&ours), export(&theirs), old].concat();
    for (project, client) in [(&ours, us), (&theirs, them)] {
        import(project, &union);
        assert_eq!(found(client, json!({})), [&*kept]);
        assert_eq!(note(client, &kept)["content"], correction);
    }
    assert_eq!(export(&ours), export(&theirs));
}
