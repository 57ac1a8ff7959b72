(bundle_block (bundle_block_name) @name (bundle_block_body) @body) @function
(body_block (body_block_name) @name (body_block_body) @body) @struct
