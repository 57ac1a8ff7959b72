; An ERB template has no definitions.
