//! Diffs that may be shown.

use std::borrow::Cow;

use rutter_repo::Hunk;
use rutter_secrets::mask_private_keys;

/// The hunks between two texts. A changed line of a private key is there, but not its content.
pub(crate) fn hunks(old: &str, new: &str, context: u32) -> Vec<Hunk> {
    let mut hunks = rutter_repo::hunks(old, new, context);
    let (old, new) = match (mask_private_keys(old), mask_private_keys(new)) {
        (Cow::Borrowed(_), Cow::Borrowed(_)) => return hunks,
        masked => masked,
    };
    for hunk in &mut hunks {
        let mut old = old.lines().skip(hunk.old_start.saturating_sub(1) as usize);
        let mut new = new.lines().skip(hunk.new_start.saturating_sub(1) as usize);
        for line in &mut hunk.lines {
            let masked = match &line[..1] {
                "-" => old.next(),
                "+" => new.next(),
                // It may be part of a key on one side only.
                _ => [old.next(), new.next()].into_iter().flatten().find(|masked| *masked != &line[1..]),
            };
            if let Some(masked) = masked {
                line.replace_range(1.., masked);
            }
        }
    }
    hunks
}
