; A diff has no definitions.
