//! The front ends: an MCP server over stdio, and a command line. Both only carry calls to `rutter-tools`.

mod cli;
mod mcp;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    rutter_syntax::use_mimalloc();
    cli::run()
}
