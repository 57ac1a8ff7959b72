//! The built binary, driven as hosts and shells drive it.

#![allow(clippy::disallowed_methods, reason = "tests make files and start the binary")]

mod boundaries;
mod cli;
mod freshness;
mod health;
mod memory;
mod ordinary_files;
mod reference;
mod roots;
mod server;
mod settings;
mod support;
mod trace;
