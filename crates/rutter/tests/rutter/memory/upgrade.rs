//! Anchors that the first release made, whose shapes are of another version.
//!
//! Its binary wrote `first-release/anchors.{db,jsonl}` with a note on each of [`SYMBOLS`], in a repository that had the first
//! file only on the disk and the others in its one commit. It also rated `rate` and saw it call `price`.

use std::path::Path;

use rutter_store::rusqlite::Connection;
use serde_json::{Value, json};

use super::commit;
use crate::support::Project;

const DATABASE: &[u8] = include_bytes!("first-release/anchors.db");
const NOTES: &str = include_str!("first-release/anchors.jsonl");

/// A file, its text and the symbol in it that has a note.
const SYMBOLS: [(&str, &str, &str); 8] = [
    ("draft.py", "def draft(order):\n    return order.lines * 2\n", "draft"),
    ("views.py", "@route('/a')\ndef price(items):\n    return round(sum(items), 2)  # cents\n    # No tax.\n", "price"),
    ("rates.py", "def rate(): return 2\n", "rate"),
    ("cart.ts", "export const total = (items: Item[]): number => sum(items) * 2;\n", "total"),
    ("list.ts", "export class List {\n  @Get('/a')\n  rows(page: number) { return fetchRows(page, 2); }\n}\n", "rows"),
    ("Tax.java", "class Tax {\n  @Cached\n  int levy(int net) { return scale(net, 2); }\n}\n", "levy"),
    ("ship.go", "package shop\n\nfunc Ship(box Box) int { return weigh(box) * 2 }\n", "Ship"),
    ("stock.rs", "#[inline]\npub fn count(shelf: &Shelf) -> usize { shelf.len() * 2 }\n", "count"),
];

/// The project as it was when the notes were written.
fn as_it_was(has_git: bool) -> Project {
    let project = Project::new(&SYMBOLS.map(|(path, text, _)| (path, text))[1..]);
    if has_git {
        project.git("init -q -b main");
        commit(&project);
    }
    project.write(SYMBOLS[0].0, SYMBOLS[0].1);
    project
}

fn first_commit(project: &Project) -> String {
    project.git("rev-list --max-parents=0 HEAD").trim().to_owned()
}

/// Puts the database in its place, as if it had been written for this root.
fn install(project: &Project) {
    let status = project.call("memory_status", json!({}));
    let path = status["database"].as_str().unwrap();
    project.write(path, DATABASE);
    let (root, git) = (project.root(), project.root().join(".git"));
    let (owner, commit) = if git.exists() { (git, first_commit(project)) } else { (root.clone(), String::new()) };
    let values = [owner.display().to_string(), root.display().to_string(), commit];
    for table in ["memory_origins", "knowledge_feedback"] {
        let update = format!("UPDATE {table} SET project = ?, worktree = ?, commit_id = ?");
        Connection::open(path).unwrap().execute(&update, values.each_ref()).unwrap();
    }
}

/// Writes each file anew, from its text and the name of its symbol.
fn rewrite(root: &Path, folder: &str, edit: impl Fn(&str, &str, &str) -> String) {
    std::fs::create_dir_all(root.join(folder)).unwrap();
    for (path, text, name) in SYMBOLS {
        _ = std::fs::remove_file(root.join(path));
        std::fs::write(root.join(folder).join(path), edit(path, text, name)).unwrap();
    }
}

/// Changes the text in a way that only a shape is blind to.
fn commented(path: &str, text: &str, _: &str) -> String {
    match path.ends_with(".py") {
        true => text.replace("return ", "return (  # why\n").replace("2)", "2))").replace("2\n", "2)\n"),
        false => text.replace(" 2", " /* why */ 2"),
    }
}

fn renamed(_: &str, text: &str, name: &str) -> String {
    text.replace(name, &format!("{name}2"))
}

/// For each of [`SYMBOLS`], where its note's code is and in what state, as seen from `root`.
fn anchors(project: &Project, root: &Path) -> Vec<String> {
    let arguments = json!({"limit": 20}).to_string();
    let found = project.run(&["call", "memory_retrieve", &arguments, "--json", "--root", root.to_str().unwrap()]);
    let found: Value = serde_json::from_str(&found).unwrap();
    let anchor = |(path, ..): (&str, _, _)| {
        let mut notes = found["memories"].as_array().unwrap().iter();
        let anchor = &notes.find(|note| note["content"].as_str().unwrap().contains(path)).unwrap()["anchors"][0];
        let [file, name, state] = ["file", "name", "state"].map(|field| anchor[field].as_str().unwrap());
        format!("{file}#{name} {state}")
    };
    SYMBOLS.map(anchor).to_vec()
}

fn all(folder: &str, suffix: &str, state: &str) -> Vec<String> {
    SYMBOLS.map(|(path, _, name)| format!("{folder}{path}#{name}{suffix} {state}")).to_vec()
}

#[test]
fn unchanged_code_is_stamped_anew_and_followed_from_then_on_without_git() {
    let (project, root) = with_root(as_it_was(false));
    install(&project);
    let exported = project.run(&["memory", "export"]);
    assert_eq!(anchors(&project, &root), all("", "", "current"));
    assert_eq!(project.run(&["memory", "export"]), exported);
    assert!(project.run(&["callers", "price"]).contains("observed 3 times"));

    rewrite(&root, "", commented);
    assert_eq!(anchors(&project, &root), all("", "", "current"));
    rewrite(&root, "", |path, text, name| renamed(path, &commented(path, text, name), name));
    assert_eq!(anchors(&project, &root), all("", "2", "current"));
    rewrite(&root, "moved", commented);
    assert_eq!(anchors(&project, &root), all("moved/", "", "current"));
    rewrite(&root, "moved", |_, text, _| text.replace('2', "3"));
    assert_eq!(anchors(&project, &root), all("moved/", "", "changed"));
}

#[test]
fn showing_any_code_stamps_every_note() {
    let (project, root) = with_root(as_it_was(false));
    install(&project);
    assert!(project.run(&["trace", "levy"]).contains("Note on Tax.levy"));
    rewrite(&root, "", commented);
    assert_eq!(anchors(&project, &root), all("", "", "current"));
}

#[test]
fn code_that_was_renamed_before_the_upgrade_is_followed_without_git() {
    let (project, root) = with_root(as_it_was(false));
    rewrite(&root, "", renamed);
    install(&project);
    assert_eq!(anchors(&project, &root), all("", "2", "current"));
    assert!(project.run(&["knowledge", "confidence"]).contains("rate2 (rates.py:1)"));
}

#[test]
fn so_is_code_that_was_moved_as_well_if_its_body_is_distinctive() {
    let (project, root) = with_root(as_it_was(false));
    rewrite(&root, "moved", renamed);
    install(&project);
    assert_eq!(anchors(&project, &root)[3..], all("moved/", "2", "current")[3..]);
}

#[test]
fn git_shows_code_that_was_reformatted_before_the_upgrade_as_it_was() {
    let (project, root) = with_root(as_it_was(true));
    commit(&project);
    rewrite(&root, "moved", commented);
    commit(&project);
    install(&project);
    assert_eq!(anchors(&project, &root), all("moved/", "", "current"));
}

#[test]
fn code_that_changed_or_went_before_the_upgrade_does_not_come_back_as_current() {
    for has_git in [false, true] {
        let (project, root) = with_root(as_it_was(has_git));
        rewrite(&root, "", |_, text, _| text.replace('2', "3"));
        install(&project);
        assert_eq!(anchors(&project, &root), all("", "", "changed"));
        rewrite(&root, "", |_, _, _| String::new());
        assert_eq!(anchors(&project, &root), all("", "", "gone"));
        rewrite(&root, "", |_, text, _| text.to_owned());
        assert_eq!(anchors(&project, &root), all("", "", "current"));
    }
}

#[test]
fn a_worktree_with_other_code_stamps_nothing_wrong_for_the_rest() {
    let (project, root) = with_root(as_it_was(true));
    commit(&project);
    let other = project.beside("other");
    project.git(&format!("worktree add -q -b other {}", other.display()));
    rewrite(&other, "", |_, text, _| text.replace('2', "3"));
    install(&project);
    assert_eq!(anchors(&project, &other), all("", "", "changed"));
    assert_eq!(anchors(&project, &root), all("", "", "current"));
    assert_eq!(anchors(&project, &other), all("", "", "changed"));
}

#[test]
fn an_old_export_is_stamped_and_stays_as_it_is() {
    let (project, root) = with_root(as_it_was(false));
    project.write("../notes.jsonl", NOTES);
    project.run(&["memory", "import", "../notes.jsonl"]);
    assert_eq!(anchors(&project, &root), all("", "", "current"));
    assert_eq!(project.run(&["memory", "export"]), NOTES);

    rewrite(&root, "", commented);
    assert!(project.run(&["memory", "import", "../notes.jsonl"]).contains("8 unchanged"));
    assert_eq!(anchors(&project, &root), all("", "", "current"));
}

fn with_root(project: Project) -> (Project, std::path::PathBuf) {
    let root = project.root();
    (project, root)
}
