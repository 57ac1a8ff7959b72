(section (section_name (text) @name)) @module
