CREATE TABLE observed_calls (
    caller_path TEXT NOT NULL,
    -- Qualified. Empty for the top level of the file.
    caller_name TEXT NOT NULL,
    callee_path TEXT NOT NULL,
    callee_name TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (caller_path, caller_name, callee_path, callee_name)
) WITHOUT ROWID;
