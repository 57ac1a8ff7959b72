; A query has no definitions.
