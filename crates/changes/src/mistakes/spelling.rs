//! Whether one name is another, mistyped.

/// Typing slips are of one or two letters.
const MOST_SLIPS: usize = 2;
/// From this length on, two words that differ in a letter are seldom both meant.
const LONG: usize = 5;
const ALIKE: f64 = 0.84;
/// Endings that make another word of a word.
const ENDINGS: [&str; 12] = ["s", "es", "d", "ed", "r", "er", "ly", "f", "p", "l", "n", "y"];

/// The one word of `written` that is not `meant`'s, if it is so nearly that as to be a slip.
pub(super) fn slip<'w>(written: &'w str, meant: &str) -> Option<&'w str> {
    if written.len().abs_diff(meant.len()) > MOST_SLIPS {
        return None;
    }
    let (ours, theirs) = (words(written), words(meant));
    let mut differing = ours.iter().zip(&theirs).filter(|(a, b)| a != b);
    match (differing.next(), differing.next()) {
        (Some((a, b)), None) if ours.len() == theirs.len() && is_mistyped(a, b) => Some(a),
        _ => None,
    }
}

pub(super) fn is_slip(written: &str, meant: &str) -> bool {
    slip(written, meant).is_some()
}

fn is_mistyped(written: &str, meant: &str) -> bool {
    let (shorter, longer) = if written.len() < meant.len() { (written, meant) } else { (meant, written) };
    let is_inflected = longer.strip_prefix(shorter).is_some_and(|ending| ENDINGS.contains(&ending));
    if is_inflected || written.chars().next() != meant.chars().next() || marks(written) != marks(meant) {
        return false;
    }
    // Among short words, one with other letters is most often another word.
    match strsim::osa_distance(written, meant) {
        slips if slips > MOST_SLIPS => false,
        slips if slips == longer.len() - shorter.len() => longer.len() > 3,
        1 => shorter.len() >= LONG || sorted(written) == sorted(meant),
        _ => shorter.len() >= LONG + MOST_SLIPS,
    }
}

/// How much `other` is like `written`, if that is enough to suggest it.
pub(super) fn likeness(written: &str, other: &str) -> Option<f64> {
    let likeness = strsim::jaro_winkler(&written.to_lowercase(), &other.to_lowercase());
    (written != other && (likeness >= ALIKE || is_slip(written, other))).then_some(likeness)
}

/// Whether a name has several words, so that a namesake is seldom chance.
pub(super) fn is_distinct(name: &str) -> bool {
    words(name).len() > 1
}

/// `parse`, `HTMLTag` and `id` in `parseHTMLTag_id`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in name.split('_').filter(|part| !part.is_empty()) {
        while let Some(end) = word_end(rest) {
            words.push(&rest[..end]);
            rest = &rest[end..];
        }
        words.push(rest);
    }
    words
}

fn word_end(text: &str) -> Option<usize> {
    let mut pairs = text.chars().zip(text.char_indices().skip(1));
    pairs.find(|(before, (_, next))| !before.is_uppercase() && next.is_uppercase()).map(|(_, (at, _))| at)
}

fn sorted(word: &str) -> Vec<char> {
    let mut letters: Vec<char> = word.chars().collect();
    letters.sort_unstable();
    letters
}

/// Its digits, and such signs as the `?` that ends a name in Ruby.
fn marks(word: &str) -> String {
    word.chars().filter(|c| !c.is_alphabetic()).collect()
}
