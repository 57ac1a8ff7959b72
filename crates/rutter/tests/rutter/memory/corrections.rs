//! What becomes of a note that two people have changed, and of one that is nearly repeated.

use serde_json::{Value, json};

use super::{serve, shop, store};
use crate::support::{Project, column};

const OLD: &str = "The staging database is reset every night at about two";
const SUNDAY: &str = "The staging database is reset every Sunday at about two";
const MONDAY: &str = "The staging database is reset every Monday at about two";

/// Two projects that have the same note, and its id.
fn team() -> (Project, Project, Value) {
    let (ours, theirs) = (shop(), shop());
    let id = ours.call("memory_store", json!({"content": OLD}))["memoryId"].take();
    import(&theirs, &export(&ours));
    (ours, theirs, id)
}

fn export(project: &Project) -> String {
    project.run(&["memory", "export"])
}

/// Lines that do not say what they correct, as the first release wrote them.
fn bare_export(project: &Project) -> String {
    let bare = |line: &str| {
        let mut note: Value = serde_json::from_str(line).unwrap();
        note.as_object_mut().unwrap().remove("corrects");
        format!("{note}\n")
    };
    export(project).lines().map(bare).collect()
}

fn import(project: &Project, lines: &str) -> String {
    project.write("../notes.jsonl", lines);
    project.run(&["memory", "import", "../notes.jsonl"])
}

fn correct(project: &Project, id: &Value, text: &str) {
    project.call("memory_forget", json!({"memory_id": id, "action": "correct", "correction": text}));
}

fn texts(project: &Project) -> Vec<String> {
    let mut texts = column(&project.call("memory_retrieve", json!({}))["memories"], "content");
    texts.sort();
    texts
}

#[test]
fn a_correction_wins_over_a_later_confirmation_whoever_wrote_the_note() {
    for export in [export, bare_export] {
        for is_corrected_by_author in [true, false] {
            let (author, reader, id) = team();
            let (corrector, confirmer) = if is_corrected_by_author { (author, reader) } else { (reader, author) };
            correct(&corrector, &id, SUNDAY);
            assert_eq!(confirmer.call("memory_store", json!({"content": OLD}))["memoryId"], id);
            let (corrected, confirmed) = (export(&corrector), export(&confirmer));
            import(&corrector, &confirmed);
            import(&confirmer, &corrected);
            let newcomer = shop();
            for project in [&newcomer, &corrector, &confirmer] {
                import(project, &format!("{corrected}{confirmed}"));
                assert!(texts(project).contains(&SUNDAY.into()));
            }
            assert_eq!([texts(&corrector), texts(&confirmer)], [[SUNDAY], [SUNDAY]]);
        }
    }
}

#[test]
fn two_corrections_are_both_kept_and_everyone_ends_with_the_same_notes() {
    let (ours, theirs, id) = team();
    correct(&ours, &id, SUNDAY);
    correct(&theirs, &id, MONDAY);
    let (union, newcomer) = (export(&ours) + &export(&theirs), shop());
    for project in [&ours, &theirs, &newcomer] {
        assert!(import(project, &union).contains("was corrected in two ways"));
        assert_eq!(texts(project), [MONDAY, SUNDAY]);
        assert!(import(project, &union).starts_with("0 notes added, 0 updated"));
    }
    import(&ours, &export(&theirs));
    import(&theirs, &export(&ours));
    assert_eq!([texts(&ours), texts(&theirs)], [[MONDAY, SUNDAY], [MONDAY, SUNDAY]]);
}

#[test]
fn corrections_in_turn_and_a_return_to_the_first_text_make_no_second_note() {
    let (ours, theirs, id) = team();
    for (from, to, text) in [(&ours, &theirs, SUNDAY), (&theirs, &ours, MONDAY), (&ours, &theirs, OLD)] {
        correct(from, &id, text);
        import(to, &export(from));
        assert_eq!(texts(to), [text]);
    }
}

#[test]
fn a_note_that_differs_only_in_case_is_another_note() {
    let project = shop();
    let client = &mut serve(&project);
    let text = "To drop a branch after its review, run git branch -d and its name";
    let (safe, forced) = (store(client, text, json!({})), store(client, &text.replace("-d", "-D"), json!({})));
    assert_ne!(safe, forced);
    assert_eq!(store(client, &text.replace("-d", "-D"), json!({})), forced);
    assert_eq!(texts(&project), [&text.replace("-d", "-D"), text]);
}
