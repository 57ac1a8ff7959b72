//! Notes follow their project, and nobody else's.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{CART, committed_shop, found, serve, shop, store};
use crate::support::{Project, column, finish};

const NOTE: &str = "Cart.total rounds once at the end, because each line drifted by a cent";
const OTHER: &str = "The staging database is reset every night at about two";

/// One call by a process that is started in `folder`, which is beside the root.
pub(super) fn call_in(project: &Project, folder: &str, tool: &str, arguments: Value) -> Value {
    let mut command = project.command(&["call", tool, &arguments.to_string(), "--json"]);
    let done = finish(command.current_dir(project.beside(folder)), "");
    assert_eq!((done.code, done.stderr.as_str()), (0, ""), "{tool} in {folder}");
    serde_json::from_str(&done.stdout).unwrap()
}

fn keep(project: &Project, folder: &str, content: &str) -> Value {
    call_in(project, folder, "memory_store", json!({"content": content}))["memoryId"].take()
}

fn notes_in(project: &Project, folder: &str) -> Vec<String> {
    let mut notes = column(&call_in(project, folder, "memory_retrieve", json!({}))["memories"], "content");
    notes.sort();
    notes
}

/// Where the code of [`NOTE`] is, and its state.
fn anchor_in(project: &Project, folder: &str) -> String {
    let anchors =
        call_in(project, folder, "memory_retrieve", json!({"query": "rounds"}))["memories"][0]["anchors"].take();
    format!("{} {}", column(&anchors, "file")[0], column(&anchors, "state")[0])
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::create_dir_all(project.beside(to).parent().unwrap()).unwrap();
    fs::rename(project.beside(from), project.beside(to)).unwrap();
}

fn delete(project: &Project, folder: &str) {
    fs::remove_dir_all(project.beside(folder)).unwrap();
}

fn init(project: &Project, folder: &str) {
    for words in ["init -q", "add .", "commit -qm first"] {
        project.git(&format!("-C ../{folder} {words}"));
    }
}

/// Copies as an archive does: each file keeps its time of modification.
pub(super) fn unpack(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (metadata, target) = (entry.metadata().unwrap(), to.join(entry.file_name()));
        if metadata.is_dir() {
            unpack(&entry.path(), &target);
        } else {
            fs::write(&target, fs::read(entry.path()).unwrap()).unwrap();
            fs::File::options().write(true).open(target).unwrap().set_modified(metadata.modified().unwrap()).unwrap();
        }
    }
}

/// A shop that was pushed to `origin.git`, and cloned from there as `clone`.
fn cloned_shop() -> Project {
    let project = committed_shop();
    project.git("clone -q --bare . ../origin.git");
    project.git("clone -q ../origin.git ../clone");
    project
}

fn holds(folder: &Path, text: &str) -> bool {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).any(|path| match path.is_dir() {
        true => holds(&path, text),
        false => !path.ends_with("audit.log") && String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text),
    })
}

#[test]
fn a_plain_folder_takes_its_notes_along_and_leaves_none_to_its_successor() {
    let project = shop();
    keep(&project, "project", NOTE);
    delete(&project, "project/.rutter");
    rename(&project, "project", "old/renamed");
    project.write("shop/cart.py", CART);
    assert_eq!(notes_in(&project, "project"), [""; 0]);
    keep(&project, "project", OTHER);
    assert_eq!(notes_in(&project, "old/renamed"), [NOTE]);
    assert_eq!(anchor_in(&project, "old/renamed"), "shop/cart.py current");

    // As a move to another disk does it.
    unpack(&project.beside("old/renamed"), &project.beside("far"));
    delete(&project, "old");
    assert_eq!(notes_in(&project, "far"), [NOTE]);
    assert_eq!(notes_in(&project, "project"), [OTHER]);
}

#[test]
fn a_copy_of_a_plain_folder_does_not_rob_it() {
    let project = shop();
    keep(&project, "project", NOTE);
    unpack(&project.root(), &project.beside("backup"));
    rename(&project, "project", "renamed");
    notes_in(&project, "backup");
    assert_eq!(notes_in(&project, "renamed"), [NOTE]);
}

#[test]
fn git_init_above_joins_the_data_of_each_folder_below() {
    let project = Project::new(&[("a/shop/cart.py", CART), ("b/pay.py", "def pay():\n    pass\n"), ("../c/x.py", "")]);
    keep(&project, "project/a", NOTE);
    keep(&project, "project/b", OTHER);
    for (folder, title) in [("project/a", "Use cents"), ("project/b", "Use queues"), ("c", "Use tabs")] {
        call_in(&project, folder, "knowledge_update", json!({"action": "decision", "content": format!("# {title}")}));
    }
    let feedback = json!({"action": "feedback", "target": "pay", "event": "test_fail"});
    call_in(&project, "project/b", "knowledge_update", feedback);
    let review = call_in(&project, "project/b", "review_start", json!({"steps": ["Read it"]}))["reviewId"].take();
    call_in(
        &project,
        "project/b",
        "checkpoint",
        json!({"edits": [{"path": "new.py", "content": "A = 1\n"}], "message": "Add A"}),
    );
    rename(&project, "c", "project/tools/c");
    init(&project, "project");

    assert_eq!(notes_in(&project, "project/a"), [NOTE, OTHER]);
    assert_eq!(anchor_in(&project, "project"), "a/shop/cart.py current");
    let decisions = project.call("knowledge_query", json!({"view": "search"}))["results"].take();
    assert_eq!(column(&decisions, "id"), ["ADR-001", "ADR-002", "ADR-003"]);
    assert_eq!(column(&decisions, "title"), ["Use cents", "Use queues", "Use tabs"]);
    assert_eq!(
        column(&project.call("knowledge_query", json!({"view": "confidence"}))["results"], "file"),
        ["b/pay.py"]
    );
    assert!(project.call("review_status", json!({"root": "b"})).to_string().contains(review.as_str().unwrap()));
    assert!(project.call("restore_points", json!({"root": "b"})).to_string().contains("Add A"));

    project.write("a/shop/cart.py", "");
    assert_eq!(anchor_in(&project, "project"), "a/shop/cart.py gone");
}

#[test]
fn a_second_worktree_may_be_opened_first() {
    let project = shop();
    keep(&project, "project", NOTE);
    project.commit_all();
    project.git("worktree add -q ../second");
    keep(&project, "second", OTHER);
    for folder in ["second", "project"] {
        assert_eq!(notes_in(&project, folder), [NOTE, OTHER]);
        assert_eq!(anchor_in(&project, folder), "shop/cart.py current");
    }
}

#[test]
fn a_note_of_a_broken_worktree_joins_the_others_once_it_is_repaired() {
    let project = committed_shop();
    project.git("clone -q . ../main");
    project.git("-C ../main worktree add -q ../second");
    keep(&project, "main", OTHER);
    let review = call_in(&project, "main", "review_start", json!({"steps": ["Read it"]}))["reviewId"].take();
    rename(&project, "main", "moved");
    let running = &mut project.serve(&["--structured", "../moved"]);
    assert_eq!(found(running, json!({})).len(), 1);
    keep(&project, "second", NOTE);
    project.git("-C ../moved worktree repair");
    assert_eq!(found(running, json!({})).len(), 2);
    assert_eq!(notes_in(&project, "second"), [NOTE, OTHER]);
    assert_eq!(anchor_in(&project, "moved"), "shop/cart.py current");
    assert!(running.text("review_status", json!({})).contains(review.as_str().unwrap()));
}

#[test]
fn a_new_clone_gets_everything_back_but_what_was_forgotten() {
    let project = cloned_shop();
    let mut client = project.serve(&["--structured", "../clone"]);
    store(&mut client, NOTE, json!({}));
    let binned = store(&mut client, OTHER, json!({}));
    let purged = store(&mut client, "The customer who complained is called Zebulon and lives next door", json!({}));
    client.json("knowledge_update", json!({"action": "decision", "content": "# Use cents"}));
    let review = client.json("review_start", json!({"steps": ["Read it"]}))["reviewId"].take();
    assert!(holds(&project.home(), "Zebulon"));
    project.run(&["memory", "purge", &purged, "--root", "../clone"]);
    assert!(!holds(&project.home(), "Zebulon"));
    client.json("memory_forget", json!({"memory_id": binned, "action": "delete"}));
    client.kill();

    project.git("clone -q ../origin.git ../again");
    assert_eq!(notes_in(&project, "again"), [""; 0], "the first clone is still there");
    delete(&project, "clone");
    assert_eq!(notes_in(&project, "again"), [NOTE]);
    delete(&project, "again");
    project.git(&format!("clone -q --depth 1 file://{} ../clone", project.beside("origin.git").display()));
    assert_eq!(anchor_in(&project, "clone"), "shop/cart.py current");
    assert_eq!(notes_in(&project, "clone"), [NOTE]);
    assert!(call_in(&project, "clone", "knowledge_query", json!({"view": "search"})).to_string().contains("Use cents"));
    assert!(call_in(&project, "clone", "review_status", json!({})).to_string().contains(review.as_str().unwrap()));
    call_in(&project, "clone", "memory_forget", json!({"memory_id": binned, "action": "restore"}));
    assert_eq!(notes_in(&project, "clone"), [NOTE, OTHER]);
}

#[test]
fn a_repository_that_was_made_here_and_pushed_is_known_in_its_clone() {
    for is_pushed_first in [true, false] {
        let project = committed_shop();
        project.write("../mine/shop/cart.py", CART);
        init(&project, "mine");
        let push = || {
            project.git("clone -q --bare ../mine ../origin.git");
            project.git("-C ../mine remote add origin ../origin.git");
        };
        is_pushed_first.then(push);
        keep(&project, "mine", NOTE);
        (!is_pushed_first).then(push);
        delete(&project, "mine");
        project.git("clone -q ../origin.git ../mine");
        assert_eq!(notes_in(&project, "mine"), [NOTE]);
    }
}

#[test]
fn a_repository_with_the_same_commits_settings_or_path_gets_nothing() {
    let project = cloned_shop();
    let origin = project.beside("origin.git").display().to_string();
    project.git("clone -q ../origin.git ../packed");
    keep(&project, "clone", NOTE);
    project.write("../pointer/.git", "gitdir: ../clone/.git\n");
    assert_eq!(notes_in(&project, "pointer"), [""; 0]);
    delete(&project, "clone");

    project.git("clone -q --bare ../origin.git ../fork.git");
    project.git("clone -q ../fork.git ../clone");
    assert_eq!(notes_in(&project, "clone"), [""; 0]);
    project.git(&format!("-C ../clone remote set-url origin {origin}"));
    assert_eq!(notes_in(&project, "clone"), [""; 0]);
    unpack(&project.beside("packed"), &project.beside("archive"));
    assert_eq!(notes_in(&project, "archive"), [""; 0]);

    // Nor do an archive's notes reach the project that it names.
    keep(&project, "archive", OTHER);
    delete(&project, "archive");
    project.git("clone -q ../origin.git ../again");
    assert_eq!(notes_in(&project, "again"), [NOTE]);
}

#[test]
fn the_user_is_told_of_notes_that_nothing_proves_to_belong_here_and_can_adopt_them() {
    let project = shop();
    keep(&project, "project", NOTE);
    delete(&project, "project");
    project.write("shop/cart.py", CART);
    let told = project.run(&["memory", "retrieve"]);
    let name = told.split("rutter memory adopt ").nth(1).and_then(|rest| rest.split('`').next()).expect(&told);
    assert!(!told.contains("rounds") && project.run(&["memory", "adopt"]).contains(name), "{told}");
    assert!(project.try_run(&["memory", "adopt", "../x"]).stderr.contains("no notes are left as"));
    project.run(&["memory", "adopt", name]);
    assert_eq!(notes_in(&project, "project"), [NOTE]);
}

#[test]
fn notes_outlive_their_database_a_damaged_copy_and_the_git_folder() {
    let project = committed_shop();
    keep(&project, "project", NOTE);
    delete(&project, "project/.git/rutter");
    assert_eq!(notes_in(&project, "project"), [NOTE]);

    let status = project.call("memory_status", json!({}));
    fs::write(status["copy"].as_str().unwrap(), [7; 9000]).unwrap();
    store(&mut serve(&project), OTHER, json!({}));
    delete(&project, "project/.git");
    assert_eq!(notes_in(&project, "project"), [NOTE, OTHER]);
}
