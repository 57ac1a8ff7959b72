; A HEEx template has no definitions.
