(macro_definition name: (_) @name) @macro
(data_step (data_step_header . (dataset_name) @name) (#not-match? @name "(?i)^_null_|&")) @variable
