; RON has no definitions.
