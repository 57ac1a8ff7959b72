//! Prints each value that would be masked in the files named on standard input, to judge the rules by.
//!
//! `git ls-files | cargo run --example masked`

#![allow(clippy::disallowed_methods, reason = "whoever runs it names the files")]

use std::time::{Duration, Instant};
use std::{fs, io};

fn main() -> io::Result<()> {
    let (mut files, mut bytes, mut spent) = (0, 0, Duration::ZERO);
    for path in io::stdin().lines() {
        let path = path?;
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let started = Instant::now();
        let secrets = rutter_secrets::find_in(&path, &text);
        (files, bytes, spent) = (files + 1, bytes + text.len(), spent + started.elapsed());
        for secret in secrets {
            let before = &text[..secret.range.start];
            let lead = &before[before.ceil_char_boundary(before.len().saturating_sub(40))..];
            let (line, lead) =
                (before.matches('\n').count() + 1, lead.rsplit('\n').next().unwrap_or(lead).trim_start());
            let value = text[secret.range].lines().next().unwrap_or_default();
            println!("{path}:{line}\t{}\t{lead}«{value:.60}»", secret.kind);
        }
    }
    eprintln!("{files} files, {bytes} bytes, {spent:.1?}");
    Ok(())
}
