; KDL has no definitions.
