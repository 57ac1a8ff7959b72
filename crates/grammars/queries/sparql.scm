; A SPARQL query has no definitions.
