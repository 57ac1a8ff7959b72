//! Fuzz targets for the parsers and decoders that Rutter has of its own.
//!
//! A target is a plain function that panics if the product breaks a promise. cargo-fuzz runs it under libFuzzer,
//! and the tests run it on seeded mutations. `docs/benchmarks.md` has the commands.

#![allow(clippy::disallowed_methods, reason = "the targets keep files of their own")]

mod seeds;
mod shop;
mod targets;

use std::fs;
use std::path::Path;

pub use shop::remove_scratch;
pub use targets::*;

pub struct Target {
    /// True if the input was accepted, and so reached what lies behind the checks.
    run: fn(&[u8]) -> bool,
    seeds: fn() -> Vec<Vec<u8>>,
}

impl Target {
    pub fn run(&self, input: &[u8]) -> bool {
        shop::isolate();
        (self.run)(input)
    }

    pub fn seeds(&self) -> Vec<Vec<u8>> {
        shop::isolate();
        (self.seeds)()
    }

    /// Puts the seeds where cargo-fuzz looks for the corpus of the binary `name`.
    pub fn sow(&self, name: &str) {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name);
        fs::create_dir_all(&corpus).unwrap();
        for (number, seed) in self.seeds().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
        }
    }
}

/// The whole of a libFuzzer binary.
#[macro_export]
macro_rules! binary {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::$target.sow(env!("CARGO_BIN_NAME")), |input: &[u8]| {
            $crate::$target.run(input);
        });
    };
}
