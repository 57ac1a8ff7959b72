#![no_main]
rutter_fuzz::binary!(DOCUMENT);
