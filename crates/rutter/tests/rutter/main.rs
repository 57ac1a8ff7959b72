//! The built binary, driven as hosts and shells drive it.

#![allow(clippy::disallowed_methods, reason = "tests make files and start the binary")]

mod boundaries;
mod memory;
mod server;
#[expect(dead_code, reason = "parts of it await the search and memory tools")]
mod support;
