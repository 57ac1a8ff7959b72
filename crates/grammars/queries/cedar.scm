; A Cedar policy has no definitions.
