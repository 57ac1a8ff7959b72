(rule (rule_head . (var) @name)) @clause
