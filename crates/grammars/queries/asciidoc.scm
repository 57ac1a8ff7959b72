; The grammar ends a section at its title.
(block_element (document_title (title_h0_marker) . (line) @name)) @package
(block_element (section_block [(title1 (line) @name) (title2 (line) @name) (title3 (line) @name) (title4 (line) @name) (title5 (line) @name)])) @package
