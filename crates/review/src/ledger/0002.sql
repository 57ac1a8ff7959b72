-- For a finding of the caller's, the count and hash of the lines that it is about, made as those of a chunk are.
-- Both are null if it names no line.
ALTER TABLE review_findings ADD code_lines INTEGER;
ALTER TABLE review_findings ADD code_hash INTEGER;
