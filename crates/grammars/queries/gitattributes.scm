; A list of attributes has no definitions.
