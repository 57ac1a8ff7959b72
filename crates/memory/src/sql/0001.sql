-- Times are milliseconds since 1970, in UTC.

-- Where something was written. A part that is not known is ''.
CREATE TABLE memory_origins (
    id        INTEGER PRIMARY KEY,
    project   TEXT NOT NULL,
    worktree  TEXT NOT NULL,
    branch    TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    UNIQUE (project, worktree, branch, commit_id)
) STRICT;

-- No row is ever removed. An erased note keeps its id and dates, so that its deletion can be
-- exported, and so that a reader learns of every change by asking for higher revisions.
CREATE TABLE memory_notes (
    seq           INTEGER PRIMARY KEY,       -- the order of arrival, which breaks ties of date
    id            TEXT NOT NULL UNIQUE,
    revision      INTEGER NOT NULL UNIQUE,   -- above all others after each change
    content       TEXT NOT NULL,             -- '' once erased
    digest        INTEGER NOT NULL,          -- equal for repeats
    type          TEXT NOT NULL,
    tier          INTEGER NOT NULL,
    confidence    REAL NOT NULL,
    repeats       INTEGER NOT NULL,
    created_at    INTEGER NOT NULL,
    updated_at    INTEGER NOT NULL,          -- the later one wins an import
    deleted_at    INTEGER,
    session       TEXT NOT NULL,
    holder        TEXT,                      -- while private: the lock file of the server that wrote it
    entities      TEXT NOT NULL,             -- JSON: [name]
    facts         TEXT NOT NULL,             -- JSON: [{subject, predicate, object, single_valued, since}]
    history       TEXT NOT NULL,             -- JSON: [{content, until}]
    deprecated    INTEGER NOT NULL,
    imported      INTEGER NOT NULL,
    extracted     INTEGER NOT NULL,          -- each line is a sentence of another note
    superseded_by TEXT,                      -- an id, which an import may not have brought yet
    folded_into   TEXT,                      -- the id of its summary
    origin        INTEGER REFERENCES memory_origins
) STRICT;
CREATE INDEX memory_notes_by_digest ON memory_notes (digest);
CREATE INDEX memory_notes_private ON memory_notes (holder) WHERE holder IS NOT NULL;
CREATE INDEX memory_notes_binned ON memory_notes (deleted_at) WHERE deleted_at IS NOT NULL AND content != '';
CREATE INDEX memory_notes_extracted ON memory_notes (seq) WHERE extracted;

-- The code as it was when the note was last confirmed. Where it is now is worked out by each reader.
CREATE TABLE memory_anchors (
    note     INTEGER NOT NULL REFERENCES memory_notes,
    position INTEGER NOT NULL,
    path     TEXT NOT NULL,                  -- from the top of the worktree
    symbol   TEXT NOT NULL,                  -- qualified; '' for a file or folder
    name     TEXT NOT NULL,                  -- the last part of the symbol, else of the path
    kind     TEXT NOT NULL,
    shape    INTEGER NOT NULL,
    traits   TEXT NOT NULL,                  -- JSON: {text, words, lookalikes, crowded_from}
    origin   INTEGER NOT NULL REFERENCES memory_origins,
    PRIMARY KEY (note, position)
) STRICT;
CREATE INDEX memory_anchors_by_path ON memory_anchors (path);
CREATE INDEX memory_anchors_by_name ON memory_anchors (name);
CREATE INDEX memory_anchors_by_shape ON memory_anchors (shape);

CREATE TABLE memory_vectors (
    id     INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused: readers ask for higher ones
    note   INTEGER NOT NULL REFERENCES memory_notes,
    model  TEXT NOT NULL,                     -- provider:model
    vector BLOB NOT NULL,                     -- little-endian f32, of unit length
    UNIQUE (note, model)
) STRICT;
