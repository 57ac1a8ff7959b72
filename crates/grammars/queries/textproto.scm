; The text format of Protocol Buffers has no definitions.
