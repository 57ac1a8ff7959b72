-- Each end of a call as it was when it was last recorded, so that it is found again after a rename or a move.
CREATE TABLE observed_ends (
    path   TEXT NOT NULL,
    name   TEXT NOT NULL,
    anchor TEXT NOT NULL,                 -- JSON, in the form that notes export
    PRIMARY KEY (path, name)
) STRICT, WITHOUT ROWID;
