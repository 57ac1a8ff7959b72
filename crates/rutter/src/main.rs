//! The front ends: servers over stdio and HTTP, and a command line. They only carry calls to `rutter-tools`.

mod arguments;
mod cli;
mod http;
mod init;
mod mcp;
mod runtime;

use std::process::ExitCode;
use std::{panic, thread};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    rutter_syntax::use_mimalloc();
    #[cfg(feature = "grammars")]
    rutter_grammars::register();
    // Windows gives the main thread 1 MiB, an eighth of what the other systems do.
    match cfg!(windows).then(|| thread::Builder::new().stack_size(runtime::STACK_SIZE).spawn(cli::run)) {
        Some(Ok(running)) => running.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        _ => cli::run(),
    }
}
