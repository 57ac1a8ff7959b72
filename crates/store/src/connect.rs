//! Creating and opening the file, with the settings that make a commit durable.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::error::Fault;
use crate::migrate::suffixed;

/// SQLite's own wait backs off to 100 ms, in which busier writers take every turn. Short naps are fairer.
const NAP: Duration = Duration::from_millis(2);
const NAPS: i32 = 10_000;

/// Tells a file from another that has taken its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Identity(u64, u64);

impl Identity {
    #[cfg(unix)]
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map(|metadata| Self(metadata.dev(), metadata.ino()))
    }

    /// Windows lets nobody remove or replace a database that is open.
    #[cfg(not(unix))]
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|_| Self(0, 0))
    }
}

/// Makes an empty file that only its owner can read. SQLite gives the log the same mode.
pub(crate) fn create(path: &Path) -> io::Result<()> {
    // Closing any descriptor of a file drops the process's POSIX locks on it, so no other thread
    // may have SQLite open this one before ours is closed.
    let _alone = OPENING.lock();
    let mut folder = fs::DirBuilder::new();
    let mut file = fs::File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    if let Some(parent) = path.parent() {
        folder.recursive(true).create(parent)?;
    }
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

static OPENING: std::sync::Mutex<()> = std::sync::Mutex::new(());

/// Opens a file without changing it.
pub(crate) fn open(path: &Path) -> rusqlite::Result<Connection> {
    open_with(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
}

/// Even to read, SQLite makes files beside the database. On a full or read-only disk this does without them, and
/// gives a read-only connection that may not see later commits.
pub(crate) fn open_to_read(path: &Path) -> rusqlite::Result<Connection> {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    let usual = open(path).and_then(|it| it.query_row("PRAGMA schema_version", [], |_| Ok(())).map(|()| it));
    let code = usual.as_ref().err().and_then(rusqlite::Error::sqlite_error_code);
    if !matches!(code, Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure)) {
        return usual;
    }
    // A log that a killed process left has commits that the file lacks.
    let has_log = fs::metadata(suffixed(path, "-wal")).is_ok_and(|log| log.len() > 0);
    let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let address = format!("file:{escaped}?{}=1", if has_log { "readonly_shm" } else { "immutable" });
    open_with(address.as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

fn open_with(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let mut connection = {
        let _alone = OPENING.lock();
        Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?
    };
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_handler(Some(wait_while_busy))?;
    connection.set_prepared_statement_cache_capacity(64);
    // `fullfsync` is what reaches the platter on macOS; elsewhere it does nothing.
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF;
         PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8388608;",
    )?;
    Ok(connection)
}

/// The mode is kept in the file. SQLite does not always wait for the lock that changing it needs.
pub(crate) fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let mut naps = 0;
    loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(())) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && wait_while_busy(naps) => {
                naps += 20
            }
            result => return result,
        }
    }
}

/// Reads every page.
pub(crate) fn check(connection: &Connection) -> Result<(), Fault> {
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Fault::Damaged(verdict.lines().last().unwrap_or("").to_owned())) }
}

/// Leaves no deleted row in free pages or in the write-ahead log.
pub(crate) fn scrub(connection: &Connection) -> Result<(), Fault> {
    connection.execute_batch("VACUUM")?;
    let blocked: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if blocked { Err(Fault::Busy) } else { Ok(()) }
}

/// Removes a database with its log, as far as they exist.
pub(crate) fn remove(path: &Path) {
    for suffix in ["-wal", "-shm", "-journal", ""] {
        let _ = fs::remove_file(suffixed(path, suffix));
    }
}

fn wait_while_busy(so_far: i32) -> bool {
    thread::sleep(NAP);
    so_far < NAPS
}
