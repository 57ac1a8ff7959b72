//! Each target on its seeds, mutated at random. `ROUNDS=20 SEED=2` makes a longer run, and `TARGET=text` picks one.

use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use rutter_fuzz::*;

/// Each with the number of inputs in one round.
const TARGETS: [(&str, Target, usize); 12] = [
    ("call", CALL, 400),
    ("cypher", CYPHER, 2000),
    ("document", DOCUMENT, 150),
    ("notes", NOTES, 100),
    ("question", QUESTION, 400),
    ("scip", SCIP, 100),
    ("secrets", SECRETS, 2000),
    ("snapshot", SNAPSHOT, 400),
    ("source", SOURCE, 150),
    ("team_snapshot", TEAM_SNAPSHOT, 60),
    ("text", TEXT, 2000),
    ("vectors", VECTORS, 1000),
];

/// What parsers tend to trip over.
const AWKWARD: &[&str] =
    &["é", "😀", "İ", "\u{a0}", "\n", "\r", "\0", "\\", "\"", "0", "-1", "4294967295", "18446744073709551615"];

fn mutated(random: &mut Rng, seeds: &[Vec<u8>]) -> Vec<u8> {
    let mut input = seeds[random.usize(..seeds.len())].clone();
    for _ in 0..random.usize(1..3) {
        let other = &seeds[random.usize(..seeds.len())];
        let from = random.usize(..=other.len());
        let piece = match random.u8(..4) {
            0 => Vec::new(),
            1 => vec![random.u8(..)],
            2 => AWKWARD[random.usize(..AWKWARD.len())].into(),
            _ => other[from..random.usize(from..=other.len().min(from + 40))].into(),
        };
        let at = random.usize(..=input.len());
        let rest_of_word = input[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let replaced = [0, piece.len(), rest_of_word][random.usize(..3)];
        input.splice(at..input.len().min(at + replaced), piece);
    }
    input
}

#[test]
fn no_input_breaks_a_target() {
    // The product contains most panics, so they are counted where they start.
    static PANICS: AtomicUsize = AtomicUsize::new(0);
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        PANICS.fetch_add(1, Ordering::Relaxed);
        report(panic);
    }));
    let setting = |name| std::env::var(name).map_or(1, |value| value.parse::<usize>().unwrap());
    let mut failures = Vec::new();
    for (name, target, inputs) in TARGETS {
        if std::env::var("TARGET").is_ok_and(|wanted| wanted != name) {
            continue;
        }
        let (seeds, mut random) = (target.seeds(), Rng::with_seed(setting("SEED") as u64));
        let (inputs, mut accepted) = (inputs * setting("ROUNDS"), 0);
        for _ in 0..inputs {
            let input = mutated(&mut random, &seeds);
            accepted += usize::from(panic::catch_unwind(|| target.run(&input)).unwrap_or(false));
            if PANICS.swap(0, Ordering::Relaxed) > 0 {
                failures.push(format!("{name}: {}", input.escape_ascii()));
            }
        }
        println!("{name}: {accepted} of {inputs} inputs were accepted");
        if accepted < inputs / 20 {
            failures.push(format!("{name}: too few inputs got past its first checks"));
        }
    }
    remove_scratch();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
