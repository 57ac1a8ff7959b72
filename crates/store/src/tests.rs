#![allow(clippy::disallowed_methods, reason = "tests read their own files")]

use std::convert::Infallible;
use std::fs;

use super::*;

const CREATE: &str = "CREATE TABLE pets (name TEXT NOT NULL) STRICT";
static FIRST: Schema = Schema { feature: "pets", migrations: &[CREATE] };
static SECOND: Schema = Schema { feature: "pets", migrations: &[CREATE, "ALTER TABLE pets ADD age INTEGER"] };

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data/memory.db");
    (folder, path)
}

fn add(store: &mut Store, name: &str) -> Result<(), Error> {
    store.write(|db| db.execute("INSERT INTO pets (name) VALUES (?1)", [name]).map(Ok::<_, Infallible>)).map(drop)
}

fn count(store: &mut Store) -> Result<Option<u32>, Error> {
    store.read(|db| db.query_row("SELECT count(*) FROM pets", [], |row| row.get(0)))
}

#[test]
fn reading_creates_nothing() {
    let (_folder, path) = scratch();
    assert_eq!(count(&mut Store::new(path.clone(), &FIRST)).unwrap(), None);
    assert!(!path.parent().unwrap().exists());
}

#[test]
fn a_refusal_undoes_the_transaction() {
    let (_folder, path) = scratch();
    let mut store = Store::new(path, &FIRST);
    let outcome = store.write(|db| db.execute("INSERT INTO pets VALUES ('Rex')", []).map(|_| Err::<(), _>("no")));
    assert_eq!(outcome.unwrap(), Err("no"));
    assert_eq!(count(&mut store).unwrap(), Some(0));
}

#[test]
fn a_migration_backs_up_first_and_locks_out_the_older_release() {
    let (_folder, path) = scratch();
    let mut old = Store::new(path.clone(), &FIRST);
    add(&mut old, "Rex").unwrap();
    add(&mut Store::new(path.clone(), &SECOND), "Tom").unwrap();

    let backup = path.with_file_name("memory.db.backup-pets-1");
    assert_eq!(count(&mut Store::new(backup, &FIRST)).unwrap(), Some(1));
    assert!(matches!(add(&mut old, "Kit"), Err(Error::Newer { found: 2, known: 1, .. })));
}

#[test]
fn a_failed_migration_changes_nothing() {
    static BROKEN: Schema = Schema { feature: "pets", migrations: &[CREATE, "DELETE FROM pets; nonsense"] };
    let (_folder, path) = scratch();
    add(&mut Store::new(path.clone(), &FIRST), "Rex").unwrap();
    assert!(count(&mut Store::new(path.clone(), &BROKEN)).is_err());
    assert_eq!(count(&mut Store::new(path, &FIRST)).unwrap(), Some(1));
}

#[test]
fn features_have_their_own_versions() {
    static OTHER: Schema = Schema { feature: "toys", migrations: &["CREATE TABLE toys (name TEXT)"] };
    let (_folder, path) = scratch();
    add(&mut Store::new(path.clone(), &SECOND), "Rex").unwrap();
    let mut toys = Store::new(path, &OTHER);
    assert_eq!(toys.read(|_| Ok(())).unwrap(), None);
    toys.write(|db| db.execute("INSERT INTO toys VALUES ('ball')", []).map(Ok::<_, Infallible>)).unwrap().unwrap();
    assert_eq!(toys.read(|_| Ok(())).unwrap(), Some(()));
}

#[test]
fn newer_damaged_and_foreign_files_are_refused_untouched() {
    fn sql(path: &Path, statement: &str) {
        Connection::open(path).unwrap().execute_batch(statement).unwrap();
    }
    fn edit(path: &Path, change: fn(&mut Vec<u8>)) {
        let mut bytes = fs::read(path).unwrap();
        change(&mut bytes);
        fs::write(path, bytes).unwrap();
    }
    type Spoil = fn(&Path);
    let cases: [(Spoil, &str); 6] = [
        (|path| sql(path, "UPDATE schema_versions SET version = 9"), "newer Rutter"),
        (|path| sql(path, "PRAGMA user_version = 9"), "newer Rutter"),
        (|path| sql(path, "PRAGMA application_id = 7"), "another program"),
        (|path| edit(path, |bytes| bytes[..64].fill(b'x')), "damaged"),
        (|path| edit(path, |bytes| bytes.truncate(5000)), "damaged"),
        (|path| edit(path, |bytes| bytes.rchunks_mut(4096).next().unwrap().fill(0xff)), "damaged"),
    ];
    for (spoil, expected) in cases {
        let (_folder, path) = scratch();
        add(&mut Store::new(path.clone(), &FIRST), "Rex").unwrap();
        spoil(&path);
        let before = fs::read(&path).unwrap();
        let message = add(&mut Store::new(path.clone(), &FIRST), "Tom").unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("memory.db"), "{message}");
        assert!(fs::read(&path).unwrap() == before, "{expected}: the file was changed");
    }
}

#[test]
fn a_full_database_keeps_what_it_acknowledged() {
    let (_folder, path) = scratch();
    let mut store = Store::new(path, &FIRST);
    add(&mut store, "Rex").unwrap();
    store.read(|db| db.pragma_update(None, "max_page_count", 8)).unwrap();
    assert!(matches!(add(&mut store, &"x".repeat(100_000)), Err(Error::Full { .. })));
    add(&mut store, "Tom").unwrap();
    assert_eq!(count(&mut store).unwrap(), Some(2));
}

#[test]
fn writers_that_start_together_all_get_through() {
    let (_folder, path) = scratch();
    std::thread::scope(|threads| {
        for _ in 0..8 {
            threads.spawn(|| {
                let mut store = Store::new(path.clone(), &FIRST);
                (0..10).for_each(|_| add(&mut store, "Rex").unwrap());
            });
        }
    });
    assert_eq!(count(&mut Store::new(path, &FIRST)).unwrap(), Some(80));
}

#[cfg(unix)]
#[test]
fn a_removed_file_is_made_again_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let (_folder, path) = scratch();
    let mut store = Store::new(path.clone(), &FIRST);
    add(&mut store, "Rex").unwrap();
    let before = store.file_generation();
    fs::remove_dir_all(path.parent().unwrap()).unwrap();
    add(&mut store, "Tom").unwrap();
    assert_ne!(store.file_generation(), before);
    assert_eq!(count(&mut Store::new(path.clone(), &FIRST)).unwrap(), Some(1));
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn scrubbing_leaves_no_copy() {
    let (_folder, path) = scratch();
    add(&mut Store::new(path.clone(), &FIRST), "Rumpelstiltskin").unwrap();
    let mut store = Store::new(path.clone(), &SECOND);
    add(&mut store, "Rumpelstiltskin").unwrap();
    store.write(|db| db.execute("DELETE FROM pets", []).map(Ok::<_, Infallible>)).unwrap().unwrap();
    store.scrub().unwrap();
    for entry in fs::read_dir(path.parent().unwrap()).unwrap() {
        let path = entry.unwrap().path();
        assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("Rumpel"), "{path:?}");
    }
}

#[test]
fn a_replica_has_the_same_rows_after_any_writes() {
    static KEYED: Schema = Schema {
        feature: "keyed",
        migrations: &["CREATE TABLE pairs (a TEXT, b INTEGER, c INTEGER UNIQUE, PRIMARY KEY (a, b)) WITHOUT ROWID"],
    };
    let (folder, path) = scratch();
    let copy = folder.path().join("copy.db");
    let (mut pets, mut keyed) = (Store::new(path.clone(), &FIRST), Store::new(path.clone(), &KEYED));
    let mut replica = Replica::new(path.clone(), copy.clone());
    let pairs = |path: &Path| Store::new(path.into(), &KEYED).read(|db| rows(db, "pairs", "true", [])).unwrap();
    let many = "WITH RECURSIVE n(i) AS (SELECT 10 UNION SELECT i + 1 FROM n WHERE i < 3000)
                INSERT INTO pairs SELECT 'many', i, i FROM n";
    for (count_after, change) in (1..).zip([
        "INSERT INTO pairs VALUES ('x', 1, 1), ('7', 2, 2)",
        "UPDATE pairs SET b = 3 WHERE a = 'x'",
        "REPLACE INTO pairs VALUES ('y', 1, 1)",
        many,
        "DELETE FROM pairs WHERE b IN (2, 11)",
    ]) {
        add(&mut pets, "Rex").unwrap();
        keyed.write(|db| db.execute_batch(change).map(Ok::<_, Infallible>)).unwrap().unwrap();
        replica.update().unwrap();
        assert_eq!(pairs(&copy), pairs(&path), "{change}");
        assert_eq!(count(&mut Store::new(copy.clone(), &FIRST)).unwrap(), Some(count_after));
    }
}
