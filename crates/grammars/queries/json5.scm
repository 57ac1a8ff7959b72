; JSON5 has no definitions.
