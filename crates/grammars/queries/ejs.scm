; An EJS template has no definitions.
