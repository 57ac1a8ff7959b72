//! The marker's barrier, on whichever system runs the tests.
//!
//! On Linux `notify` starts to watch a new folder only after it has reported it, so no test writes to one in a later step.

use std::fs;
use std::sync::Arc;

use rutter_repo::{RepoPath, Root, Walker};
use tempfile::TempDir;

use super::marker::MOST_EVENTS;
use super::{Event, Watcher};
use crate::{Freshness, Index, Options, Wait};

fn project() -> (TempDir, Arc<Root>) {
    let folder = tempfile::tempdir().unwrap();
    for name in [".rutter", "node_modules", "shop"] {
        fs::create_dir(folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("shop/cart.py"), "def total(): pass\n").unwrap();
    let root = Arc::new(Root::open(folder.path()).unwrap());
    (folder, root)
}

fn watch(root: &Arc<Root>) -> Watcher {
    let mut watcher = Watcher::new(root.clone(), Some(&root.path().join(".rutter"))).unwrap();
    watcher.walk(&Walker::new(root.clone(), Default::default()), &RepoPath::root());
    // macOS also reports what was written just before the watch began.
    drain(&mut watcher);
    watcher
}

fn drain(watcher: &mut Watcher) -> Vec<Event> {
    let mut events = Vec::new();
    watcher.drain(&mut |event| events.push(event)).unwrap();
    events
}

fn changed(path: &str) -> Event {
    Event::Changed(RepoPath::new(path).unwrap())
}

#[test]
fn a_write_is_reported_by_the_next_drain_unless_its_folder_is_left_out() {
    let (_folder, root) = project();
    let mut watcher = watch(&root);
    for name in (0..50).map(|n| format!("{n}.py")) {
        for folder in [".rutter", "node_modules", ""] {
            fs::write(root.path().join(folder).join(&name), "").unwrap();
        }
        let events = drain(&mut watcher);
        assert!(events.contains(&changed(&name)), "{events:?}");
        assert!(!events.contains(&Event::Lost) && !events.contains(&changed(&format!("node_modules/{name}"))));
    }
}

#[test]
fn a_burst_and_a_short_name_count_as_lost_events() {
    let burst: Vec<String> = (0..MOST_EVENTS * 2).map(|n| format!("{n}.py")).collect();
    for names in [burst, vec!["CHECKO~1.PY".to_owned()]] {
        let (_folder, root) = project();
        let mut watcher = watch(&root);
        names.iter().for_each(|name| fs::write(root.path().join(name), "").unwrap());
        assert_eq!(drain(&mut watcher), [Event::Lost]);
    }
}

#[test]
fn a_view_holds_each_change_that_was_made_before_it() {
    let (_folder, root) = project();
    fs::remove_dir(root.path().join(".rutter")).unwrap();
    let index = Index::new(root.clone(), Options { watch: true, ..Options::default() });
    let at = |path: &str| root.path().join(path);
    let files_of = |name: &str| {
        let view = index.view(&Wait::FOREVER).unwrap();
        assert_eq!(index.status().freshness, Freshness::Watching);
        view.definitions(name).iter().map(|found| view.path(found.file)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(files_of("total"), "shop/cart.py");
    for name in (0..20).map(|n| format!("edit_{n}")) {
        fs::write(at("shop/pay.py"), format!("def {name}(): pass\n")).unwrap();
        assert_eq!(files_of(&name), "shop/pay.py");
    }

    fs::write(at("shop/draft"), "def charge(): pass\n").unwrap();
    fs::rename(at("shop/draft"), at("shop/pay.py")).unwrap();
    assert_eq!([files_of("charge"), files_of("edit_19")], ["shop/pay.py", ""]);

    fs::rename(at("shop/cart.py"), at("shop/Cart.py")).unwrap();
    assert_eq!(files_of("total"), "shop/Cart.py");

    fs::write(at(".rutterignore"), "pay.py\n").unwrap();
    assert_eq!(files_of("charge"), "");

    fs::create_dir_all(at("new/deep")).unwrap();
    fs::write(at("new/deep/tax.py"), "def tax(): pass\n").unwrap();
    assert_eq!(files_of("tax"), "new/deep/tax.py");

    fs::rename(at("shop"), at("Shop")).unwrap();
    assert_eq!(files_of("total"), "Shop/Cart.py");

    fs::remove_dir_all(at("new")).unwrap();
    assert_eq!(files_of("tax"), "");
}
