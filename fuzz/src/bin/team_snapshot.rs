#![no_main]
rutter_fuzz::binary!(TEAM_SNAPSHOT);
