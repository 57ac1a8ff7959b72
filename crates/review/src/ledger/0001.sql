-- Times are milliseconds since 1970. No source text is kept, other than one masked line for each finding.

CREATE TABLE review_reviews (
    id TEXT PRIMARY KEY,
    -- The root that it was started in. Worktrees share the file, and each sees only its own reviews.
    worktree TEXT NOT NULL,
    profile TEXT NOT NULL,
    -- The revision that diffs are taken from: as it was typed, or else the commit that was the head.
    base TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;

-- A step's status is not stored: it follows from its chunks and findings.
CREATE TABLE review_steps (
    review TEXT NOT NULL,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (review, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE review_chunks (
    review TEXT NOT NULL,
    number INTEGER NOT NULL,
    step INTEGER NOT NULL,
    file TEXT NOT NULL,
    passed INTEGER NOT NULL,
    -- Whether a later chunk covers it.
    replaced INTEGER NOT NULL,
    -- The footprint: the names of the symbols, and the hashes of the words in hex, each on a line.
    symbols TEXT NOT NULL,
    words TEXT NOT NULL,
    -- The count and XXH3 of the code's trimmed lines that are not blank. Both are null for a file's diff.
    code_lines INTEGER,
    code_hash INTEGER,
    -- The same hash of the whole file at the time, or null if there was none.
    file_hash INTEGER,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (review, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE review_findings (
    review TEXT NOT NULL,
    number INTEGER NOT NULL,
    -- The last chunk that had it.
    chunk INTEGER NOT NULL,
    -- Null for a finding of the caller's.
    rule TEXT,
    -- critical, high, medium, low or info.
    severity TEXT NOT NULL,
    category TEXT NOT NULL,
    message TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER,
    file_line INTEGER,
    evidence TEXT NOT NULL,
    symbols TEXT NOT NULL,
    words TEXT NOT NULL,
    -- open, cleared or dismissed.
    state TEXT NOT NULL,
    -- Why it was dismissed.
    reason TEXT,
    closed_at INTEGER,
    PRIMARY KEY (review, number)
) STRICT, WITHOUT ROWID;
