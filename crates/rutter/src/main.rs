//! The front ends: servers over stdio and HTTP, and a command line. They only carry calls to `rutter-tools`.

mod arguments;
mod cli;
mod http;
mod init;
mod mcp;
mod runtime;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    rutter_syntax::use_mimalloc();
    #[cfg(feature = "grammars")]
    rutter_grammars::register();
    cli::run()
}
