; A list of requirements has no definitions.
