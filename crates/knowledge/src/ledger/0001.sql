-- Both tables only grow, so the highest `seq` tells a reader whether anything has changed.
-- Times are milliseconds since 1970, in UTC. `project`, `worktree` and `commit_id` say where a row was written.

-- Every version of every recorded decision.
CREATE TABLE knowledge_decisions (
    seq       INTEGER PRIMARY KEY,
    id        TEXT NOT NULL,              -- in upper case, spelt as in its first version
    version   INTEGER NOT NULL,           -- from 1
    content   TEXT NOT NULL,              -- Markdown; '' if this version withdraws the record
    restores  INTEGER,                    -- the version that a revert brought back; 0 for none at all
    made_at   INTEGER NOT NULL,
    project   TEXT NOT NULL,
    worktree  TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    UNIQUE (id, version)
) STRICT;

-- Every feedback event. A subject's last row has its confidence.
CREATE TABLE knowledge_feedback (
    seq        INTEGER PRIMARY KEY,
    subject    INTEGER NOT NULL,          -- the `seq` of its first row
    document   TEXT,                      -- the id of a spec or decision, or else
    anchor     TEXT,                      -- JSON: the code or file as it was then, in the form that notes export
    event      TEXT NOT NULL,
    weight     REAL NOT NULL,             -- signed
    confidence REAL NOT NULL,             -- afterwards
    made_at    INTEGER NOT NULL,
    project    TEXT NOT NULL,
    worktree   TEXT NOT NULL,
    commit_id  TEXT NOT NULL,
    CHECK ((document IS NULL) != (anchor IS NULL))
) STRICT;
CREATE INDEX knowledge_feedback_by_subject ON knowledge_feedback (subject, seq);
