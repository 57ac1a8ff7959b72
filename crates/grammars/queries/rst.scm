; The grammar ends a section at its title.
(section (title) @name) @package
