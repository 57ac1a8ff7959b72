//! Stored files that are cut short, zeroed or flipped.

use std::fs;

use rutter_index::Wait;

use crate::project::{Project, SHOP, assert_same, dump, view};

type Harm = fn(&mut Vec<u8>);

const HARMS: [(&str, Harm); 7] = [
    ("emptied", Vec::clear),
    ("cut in half", |bytes| bytes.truncate(bytes.len() / 2)),
    ("zeroed", |bytes| bytes.fill(0)),
    ("flipped at the start", |bytes| flip(bytes, 0)),
    ("flipped in the middle", |bytes| flip(bytes, 50)),
    ("flipped near the end", |bytes| flip(bytes, 90)),
    ("flipped at the end", |bytes| flip(bytes, 100)),
];

fn flip(bytes: &mut [u8], percent: usize) {
    bytes[(bytes.len() - 1) * percent / 100] ^= 0x10;
}

const BULK_FILES: usize = 12;

/// A project whose snapshot spans several blocks, with a saved overlay.
fn stored_project() -> Project {
    let project = Project::new(SHOP);
    for file in 0..BULK_FILES {
        let text: String = (0..80).map(|n| format!("def f{file}_{n}(x):\n    return f{file}_0(x).y\n")).collect();
        project.write(&format!("bulk/m{file}.py"), text);
    }
    store(&project);
    project
}

fn store(project: &Project) {
    let index = project.index(false);
    view(&index);
    project.write("tools/clock.py", format!("def later(): return {}\n", fastrand::u64(..)));
    view(&index);
}

fn harm_file(project: &Project, name: &str, harm: Harm) {
    let path = project.path(".rutter").join(name);
    let mut bytes = fs::read(&path).unwrap();
    harm(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn each_harm(test: impl Fn(&Project, &dyn Fn(), &str)) {
    let project = stored_project();
    for name in ["snapshot", "overlay"] {
        for (how, harm) in HARMS {
            test(&project, &|| harm_file(&project, name, harm), &format!("{name}: {how}"));
            store(&project);
        }
    }
}

#[test]
fn validate_names_the_damaged_file_and_repair_mends_it() {
    each_harm(|project, harm, context| {
        harm();
        let index = project.index(false);
        let faults = index.validate().faults;
        assert_eq!(faults[0].message.split(':').next(), context.split(':').next(), "{faults:?}");
        assert_eq!(index.repair(&Wait::FOREVER).unwrap().faults, faults);
        assert_eq!(index.validate().faults, [], "{context}");
        assert_same(&dump(&view(&index)), &project.fresh(), context);
    });
}

#[test]
fn a_query_rebuilds_what_it_finds_damaged() {
    each_harm(|project, harm, context| {
        harm();
        assert_same(&project.index(false).read(&Wait::FOREVER, dump).unwrap(), &project.fresh(), context);
    });
}

/// Windows does not let a mapped file be overwritten.
#[cfg(unix)]
#[test]
fn a_server_survives_damage_to_the_file_that_it_has_mapped() {
    each_harm(|project, harm, context| {
        let index = project.index(true);
        let before = index.read(&Wait::FOREVER, dump).unwrap();
        harm();
        assert_same(&index.read(&Wait::FOREVER, dump).unwrap(), &before, context);
    });
}

#[test]
fn repair_parses_only_the_files_whose_facts_are_lost() {
    let project = stored_project();
    harm_file(&project, "snapshot", |bytes| flip(bytes, 0));
    let index = project.index(false);
    index.repair(&Wait::FOREVER).unwrap();
    assert!((1..BULK_FILES as u64).contains(&index.status().files_parsed), "{:?}", index.status());
}
