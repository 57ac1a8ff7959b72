//! Several processes on one project, and callers that cannot wait.

use std::cell::Cell;
use std::fs;
use std::time::Duration;

use rutter_graph::Stage;
use rutter_index::{IndexError, Options, Phase, Wait};

use crate::project::{Project, SHOP, assert_same, dump, homes, view};

/// Takes the build lock, as another process that is building would.
fn hold_lock(project: &Project) -> fs::File {
    project.index(false).stored_files();
    let lock = fs::File::create(project.path(".rutter/lock")).unwrap();
    lock.lock().unwrap();
    lock
}

#[test]
fn of_several_that_start_together_one_builds() {
    let project = Project::new(SHOP);
    let indexes = [true, false, true].map(|watch| project.index(watch));
    indexes.iter().for_each(|index| index.warm());
    assert!(indexes.iter().all(|index| homes(index, "pay") == ["shop/pay.py"]));
    assert_eq!(indexes.iter().map(|index| index.status().files_parsed).sum::<u64>(), 3);
}

#[test]
fn a_caller_can_stop_waiting_and_the_work_goes_on() {
    let project = Project::new(SHOP);
    let lock = hold_lock(&project);
    let index = project.index(true);
    let phase = Cell::new(Phase::Scanning);
    let (cancelled, progress) = (&|| phase.get() == Phase::Waiting, &|it: rutter_index::Progress| phase.set(it.phase));
    assert!(matches!(index.view(&Wait { timeout: None, cancelled, progress }), Err(IndexError::Cancelled)));
    assert!(!index.view(&Wait { timeout: Some(Duration::ZERO), ..Wait::FOREVER }).unwrap().is_complete());
    drop(lock);
    assert!(view(&index).is_complete());
    assert_eq!(homes(&index, "pay"), ["shop/pay.py"]);
}

#[test]
fn a_snapshot_from_another_process_is_taken_up_under_our_own_rules() {
    let project = Project::new(SHOP);
    let patterns = rutter_repo::Patterns { ignore: vec!["clock.py".into()], include: Vec::new() };
    let ours = project.index_with(Options { watch: true, patterns, ..Options::default() });
    let before = view(&ours).snapshot_generation();
    project.index(false).rebuild(Stage::Facts, &Wait::FOREVER).unwrap();
    assert_ne!(view(&ours).snapshot_generation(), before);
    assert!(homes(&ours, "now").is_empty());
}

#[test]
fn a_server_outlives_the_deletion_of_its_folder() {
    let project = Project::new(SHOP);
    let index = project.index(true);
    view(&index);
    if fs::remove_dir_all(project.path(".rutter")).is_ok() {
        project.write("tools/clock.py", "def later(): pass\n");
        assert_same(&dump(&view(&index)), &project.fresh(), "after the deletion");
    }
}

#[test]
fn an_index_that_came_with_the_files_is_not_used() {
    let (first, second) = (Project::new(SHOP), Project::new(SHOP));
    view(&first.index(false));
    fs::rename(first.path(".rutter"), second.path(".rutter")).unwrap();
    let index = second.index(false);
    view(&index);
    assert_eq!(index.status().files_parsed, 3);
}

#[test]
fn with_nowhere_to_write_the_index_lives_in_memory() {
    let project = Project::new(SHOP);
    let index = project.index_with(Options { data_dir: Some(project.path("NOTES.txt/data")), ..Options::default() });
    assert_eq!(homes(&index, "pay"), ["shop/pay.py"]);
    project.write("tools/clock.py", "def later(): pass\n");
    assert_same(&dump(&view(&index)), &project.fresh(), "in memory");
    assert!(index.stored_files().is_empty());
}

#[test]
fn a_long_overlay_is_folded_into_a_new_snapshot() {
    for watch in [false, true] {
        let project = Project::new(SHOP);
        let index = project.index(watch);
        let first = view(&index).snapshot_generation();
        for batch in 0..2 {
            (0..150).for_each(|n| project.write(&format!("many/m{batch}_{n}.py"), format!("f{batch}_{n} = 1\n")));
            view(&index);
        }
        // A server does it in the background, once it is left alone.
        while view(&index).snapshot_generation() == first {
            assert!(watch);
            std::thread::sleep(Duration::from_millis(50));
        }
        assert_eq!((view(&index).edited_files().len(), index.status().files_parsed), (0, 303));
        assert_same(&dump(&view(&index)), &project.fresh(), "compacted");
    }
}

#[test]
fn a_new_worktree_parses_only_what_differs_from_an_indexed_one() {
    let main = Project::new(SHOP);
    main.git("init -q");
    main.commit("start");
    view(&main.index(false));

    let other = Project::new(&SHOP[..0]);
    main.git(&format!("worktree add -q --detach {}", other.path("").display()));
    other.write("tools/clock.py", "def later(): pass\n");
    let index = other.index(false);
    assert_eq!((homes(&index, "later").len(), homes(&index, "pay").len(), index.status().files_parsed), (1, 1, 1));
}

#[test]
fn each_of_several_writers_sees_its_own_write_while_others_rebuild() {
    let project = Project::new(SHOP);
    let indexes = [true, false].map(|watch| project.index(watch));
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let (project, index) = (&project, &indexes[writer % 2]);
            scope.spawn(move || {
                for step in 0..30 {
                    let (path, name) = (format!("w{writer}/d{}/m.py", step / 4), format!("f{writer}_{step}"));
                    project.write(&path, format!("from shop.pay import pay\ndef {name}(): pay()\n"));
                    if step % 7 == writer {
                        index.rebuild([Stage::Edges, Stage::Tables][step % 2], &Wait::FOREVER).unwrap();
                    }
                    assert_eq!(homes(index, &name), [path]);
                }
            });
        }
    });
    indexes.iter().for_each(|index| assert_same(&dump(&view(index)), &project.fresh(), "after all writes"));
}
