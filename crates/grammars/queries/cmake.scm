(function_def (function_command (argument_list . (argument) @name))) @function
(macro_def (macro_command (argument_list . (argument) @name))) @macro
(normal_command
  (identifier) @_command
  (argument_list . (argument) @name)
  (#match? @_command "(?i)^(option|add_library|add_executable|add_custom_target)$")) @variable
