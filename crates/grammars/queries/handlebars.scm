(inline_partial (inline_partial_open (string_literal) @name)) @macro
