-- Whole files, byte for byte. No point depends on another, so any of them can be dropped.
CREATE TABLE edit_blobs (
    hash  TEXT PRIMARY KEY,                  -- SHA-256 of the bytes, in hex
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE edit_points (
    id         INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    root       TEXT NOT NULL,                -- absolute
    place      TEXT,                         -- worktree:folder within the repository that holds this file; outlasts a move
    created_at INTEGER NOT NULL,             -- milliseconds since 1970
    kind       TEXT NOT NULL,                -- checkpoint or restore
    message    TEXT NOT NULL,
    state      TEXT NOT NULL                 -- pending, applied, or interrupted (undone but for files changed since)
) STRICT;

CREATE TABLE edit_files (
    point      INTEGER NOT NULL REFERENCES edit_points ON DELETE CASCADE,
    position   INTEGER NOT NULL,             -- from 0; with the point, it names the file's draft
    path       TEXT NOT NULL,                -- from the root, with /
    before     TEXT REFERENCES edit_blobs,   -- NULL: the file was absent
    after      TEXT REFERENCES edit_blobs,   -- NULL: the file was removed
    mode       INTEGER,                      -- Unix permission bits before
    own_folder TEXT,                         -- the outermost folder made for the file, or removed with it
    PRIMARY KEY (point, position)
) STRICT;

CREATE INDEX edit_files_by_before ON edit_files (before);
CREATE INDEX edit_files_by_after ON edit_files (after);
