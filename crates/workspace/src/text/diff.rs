//! Diffs that may be shown.

use rutter_repo::Hunk;

/// The hunks between two texts, with each line as it is in the `quotable` form of its text.
///
/// A secret that changed is so a changed line, but not its content.
pub fn hunks(old: &str, new: &str, context: u32, quotable: impl Fn(String) -> String) -> Vec<Hunk> {
    let mut hunks = rutter_repo::hunks(old, new, context);
    let masked = [old, new].map(|text| quotable(text.to_owned()));
    if masked == [old, new] {
        return hunks;
    }
    let [old, new] = masked.each_ref().map(|text| text.split('\n').collect::<Vec<_>>());
    for hunk in &mut hunks {
        let mut old = old.iter().skip(hunk.old_start.saturating_sub(1) as usize);
        let mut new = new.iter().skip(hunk.new_start.saturating_sub(1) as usize);
        for line in &mut hunk.lines {
            let masked = match &line[..1] {
                "-" => old.next(),
                "+" => new.next(),
                // It may be a secret on one side only.
                _ => [old.next(), new.next()].into_iter().flatten().find(|masked| **masked != &line[1..]),
            };
            if let Some(masked) = masked {
                line.replace_range(1.., masked);
            }
        }
    }
    hunks
}
