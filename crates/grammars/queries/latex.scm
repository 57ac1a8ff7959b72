; A title of several parts, then of one.
[
  (part text: (curly_group . (_) @name (_) @name .))
  (chapter text: (curly_group . (_) @name (_) @name .))
  (section text: (curly_group . (_) @name (_) @name .))
  (subsection text: (curly_group . (_) @name (_) @name .))
  (subsubsection text: (curly_group . (_) @name (_) @name .))
] @module
[
  (part text: (curly_group . (_) @name))
  (chapter text: (curly_group . (_) @name))
  (section text: (curly_group . (_) @name))
  (subsection text: (curly_group . (_) @name))
  (subsubsection text: (curly_group . (_) @name))
] @module
(new_command_definition declaration: [(curly_group_command_name (command_name) @name) (command_name) @name]) @macro
(old_command_definition declaration: (command_name) @name) @macro
(environment_definition name: (_ text: (_) @name)) @macro
(label_definition name: (_ label: (_) @name)) @constant
