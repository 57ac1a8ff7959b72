(cf_function_tag (cf_attribute (cf_attribute_name) @_key (quoted_cf_attribute_value (attribute_value) @name)) (#match? @_key "(?i)^name$")) @function
