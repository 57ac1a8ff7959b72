-- The file's extended attributes before, as JSON. Without its access control list, its mode would mean something else.
ALTER TABLE edit_files ADD COLUMN attributes TEXT NOT NULL DEFAULT '{}';
