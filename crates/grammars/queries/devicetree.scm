(node label: (_) @name) @struct
