; XML has no definitions.
