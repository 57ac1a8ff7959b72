use std::io::{Read, Seek, Write};

use rutter_model::*;

use super::*;

const IDENTITY: Identity = Identity { build: 1, folder: 2 };

fn facts(defs: &[&str], calls: &[&str]) -> FactsBuf {
    let mut tables = Tables::default();
    for name in defs {
        let mut def = Def::new(Kind::Function, tables.add_str(name));
        (def.line, def.start_line, def.end_line) = (1, 1, 1);
        tables.defs.push(def);
    }
    for name in calls {
        let mut call = Ref::new(Role::Call, tables.add_str(name), ExprId::NONE);
        call.line = 1;
        tables.refs.push(call);
    }
    tables.finish("python", "python")
}

fn info(path: &str) -> FileInfo<'_> {
    FileInfo {
        path,
        kind: FileKind::Source,
        label: "python",
        is_test: false,
        is_vendored: false,
        size: 0,
        lines: 0,
        hash: 0,
        stamp: 0,
    }
}

fn content(facts: &FactsBuf) -> Content<'_> {
    Content { facts: facts.as_bytes(), terms: b"terms", keys: &[Key(7)], ..Content::default() }
}

fn symbol(view: &View, name: &str) -> DefRef {
    view.definitions(name)[0]
}

fn paths(view: &View, sites: Vec<Site>) -> Vec<&str> {
    sites.iter().map(|site| view.path(site.file)).collect()
}

fn calling(target: DefRef) -> Resolution {
    let outcomes = vec![Outcome::Resolved(target, Evidence::Import), Outcome::Unknown];
    Resolution { outcomes, lookups: vec![Lookup(9)], ..Resolution::default() }
}

/// `main.py` calls `pay` of `shop.py`, and something unknown named `Refund`. `run` overrides `pay`.
fn shop(file: Option<std::fs::File>) -> View {
    let writer = SnapshotWriter::new(file, |_| vec![5; 200_000]);
    writer.add(info("shop.py"), content(&facts(&["pay", "Refund"], &[]))).unwrap();
    writer.add(info("main.py"), content(&facts(&["run"], &["pay", "Refund"]))).unwrap();
    let draft = writer.draft().unwrap();
    assert_eq!((draft.is_complete(), draft.postings().size()), (false, 200_000));
    let (run, pay) = (symbol(&draft, "run"), symbol(&draft, "pay"));
    let relations = vec![Relation { kind: RelationKind::Overrides, from: run, to: pay }];
    writer.resolve(run.file, draft.facts(run.file), &Resolution { relations, ..calling(pay) }).unwrap();
    writer.finish(IDENTITY).unwrap()
}

/// Adds `app.py`, which calls `pay`, and then moves `pay` down its file.
fn edited_shop() -> View {
    let view = shop(None);
    let mut edit = view.edit();
    let app = edit.put(info("app.py"), content(&facts(&[], &["pay", "Refund"])), None);
    let view = edit.finish();
    let mut edit = view.edit();
    edit.resolve(app, &calling(symbol(&view, "pay")));
    let view = edit.finish();
    let mut edit = view.edit();
    edit.put(info("shop.py"), content(&facts(&["new", "Refund", "pay"], &[])), None);
    edit.finish()
}

#[test]
fn a_raised_stop_ends_a_loop_over_its_view_on_every_thread() {
    use rayon::prelude::*;
    let (whole, stop) = (edited_shop(), Stop::lowered());
    let view = whole.until(stop.clone()).edit().finish();
    let pay = symbol(&view, "pay");
    let endless = |step| {
        if step == 1000 {
            stop.set(true);
        }
        view.references(pay);
    };
    assert_eq!(Stopped::catch(|| (0..usize::MAX).into_par_iter().panic_fuse().for_each(endless)), Err(Stopped));
    assert_eq!(whole.references(pay).len(), 2);
}

#[test]
fn what_is_kept_lasts_as_long_as_what_it_was_made_from() {
    struct Count(usize);
    impl crate::Keepable for Count {
        fn bytes(&self) -> usize {
            0
        }
    }
    let view = shop(None);
    let (run, pay) = (symbol(&view, "run"), symbol(&view, "pay"));
    let with_shop = |names: &[&str]| {
        let mut edit = view.edit();
        edit.put(info("shop.py"), content(&facts(names, &[])), None);
        edit.finish()
    };
    let kept = |view: &View, fresh| {
        let [main, shop] = [run, pay].map(|it| view.kept_for_file(it.file, || Count(fresh)).0);
        [main, shop, view.kept_for_symbol(run, || Count(fresh)).0]
    };
    assert_eq!((kept(&view, 1), kept(&view, 2)), ([1, 1, 1], [1, 1, 1]));
    assert_eq!(kept(&with_shop(&["pay"]), 3), [1, 3, 3]);
    assert_eq!(kept(&with_shop(&["pay", "tax"]), 4), [1, 4, 4]);
}

#[test]
fn a_snapshot_answers_in_both_directions() {
    let view = shop(Some(tempfile::tempfile().unwrap()));
    let (run, pay, refund) = (symbol(&view, "run"), symbol(&view, "pay"), symbol(&view, "Refund"));
    assert_eq!(paths(&view, view.references(pay)), ["main.py"]);
    assert_eq!(view.references(refund), []);
    assert_eq!(view.candidates(view.possible_references(refund)[0]), [refund]);
    assert_eq!((view.definitions("refund"), view.definitions_in_any_case("refund")), (vec![], vec![refund]));
    assert_eq!((view.relations_to(pay)[0].from, view.relations_from(run)[0].to), (run, pay));
    assert_eq!((view.providers(Key(7)).len(), view.dependents(&[Lookup(9)])), (2, vec![run.file]));
    assert_eq!(view.names().collect::<Vec<_>>(), ["pay", "Refund", "run"]);
    assert_eq!((view.totals().symbols, view.totals().resolved_calls, view.totals().possible_calls), (3, 1, 1));
    assert_eq!(view.validate(), []);
}

#[test]
fn edges_follow_a_moved_definition_through_edits_saving_and_compaction() {
    let edited = edited_shop();
    let reloaded = edited.with_saved_overlay(&edited.save_overlay().unwrap()).unwrap();
    let writer = SnapshotWriter::new(None, |_| Vec::new());
    writer.copy(&edited).unwrap();
    for view in [edited, reloaded, writer.finish(IDENTITY).unwrap()] {
        let pay = symbol(&view, "pay");
        assert_eq!(pay.def, DefId(2));
        assert_eq!(view.files().map(|file| view.path(file)).collect::<Vec<_>>(), ["app.py", "main.py", "shop.py"]);
        assert_eq!(paths(&view, view.references(pay)), ["app.py", "main.py"]);
        assert_eq!(view.reference_count(pay), 2);
        for (site, target) in view.references_into(pay.file) {
            assert_eq!((target, view.outcome(site)), (pay, Outcome::Resolved(pay, Evidence::Import)));
        }
        assert_eq!(view.references(symbol(&view, "new")), []);
        assert_eq!(view.relations_to(pay).len(), 1);
        assert_eq!((view.totals().symbols, view.totals().resolved_calls), (4, 2));
        assert_eq!(view.validate(), []);
    }
}

#[test]
fn a_removed_file_leaves_no_trace() {
    let before = edited_shop();
    let mut edit = before.edit();
    edit.remove(before.file("main.py").unwrap());
    let view = edit.finish();
    assert_eq!((view.file("main.py"), view.definitions("run")), (None, vec![]));
    assert_eq!(paths(&view, view.references(symbol(&view, "pay"))), ["app.py"]);
    assert_eq!(view.relations_to(symbol(&view, "pay")), []);
    assert_eq!((view.totals().source_files, before.totals().source_files), (2, 3));
}

#[test]
fn a_file_that_does_not_belong_is_refused() {
    let file = tempfile::tempfile().unwrap();
    let view = shop(Some(file.try_clone().unwrap()));
    assert!(matches!(View::open(&file, Identity { build: 0, ..IDENTITY }), Err(OpenError::Outdated)));
    assert!(matches!(View::open(&file, Identity { folder: 0, ..IDENTITY }), Err(OpenError::Foreign)));
    let other = SnapshotWriter::new(None, |_| Vec::new()).finish(IDENTITY).unwrap();
    assert!(matches!(other.with_saved_overlay(&view.save_overlay().unwrap()), Err(OpenError::Superseded)));
}

#[test]
fn a_flipped_byte_anywhere_is_noticed() {
    let mut file = tempfile::tempfile().unwrap();
    shop(Some(file.try_clone().unwrap()));
    let mut sound = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut sound)).unwrap();
    for at in (0..sound.len()).step_by(9973).chain(sound.len() - 100..sound.len()) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        let mut copy = tempfile::tempfile().unwrap();
        copy.write_all(&bytes).unwrap();
        if let Ok(view) = View::open(&copy, IDENTITY) {
            let read = Damaged::catch(|| (view.base.postings().all().len(), view.name(symbol(&view, "pay")).len()));
            assert_eq!(read, Err(Damaged), "byte {at}");
            assert!(view.is_damaged() && !view.validate().is_empty(), "byte {at}");
        }
    }
}
