//! Which deleted file became which added one.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

/// How many deleted files an added one is compared with. They are those that share its name or its rarest lines.
const MOST_TRIALS: usize = 24;
/// Files that are much alike may all try the same few, so those that are left try again.
const ROUNDS: usize = 4;

/// A file's name, without its folder, and its text.
type File<'a> = (&'a str, &'a str);

/// What a file may share with another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Feature<'a> {
    Text(&'a str),
    Name(&'a str),
    Line(&'a str),
}

/// Joins each deleted file with the added one that has most of its lines, if that is at least half. Gives their indices.
pub fn pair_renames(deleted: &[File<'_>], added: &[File<'_>]) -> Vec<(usize, usize)> {
    if deleted.is_empty() {
        return Vec::new();
    }
    let [old_lines, new_lines] =
        [deleted, added].map(|files| files.iter().map(|file| lines(file.1)).collect::<Vec<_>>());
    let (mut pairs, mut is_old_taken, mut is_new_taken) =
        (Vec::new(), vec![false; deleted.len()], vec![false; added.len()]);
    for _ in 0..ROUNDS {
        let mut holders: FxHashMap<Feature<'_>, Vec<usize>> = FxHashMap::default();
        for from in (0..deleted.len()).filter(|&from| !is_old_taken[from] && !old_lines[from].is_empty()) {
            features(deleted[from], &old_lines[from])
                .for_each(|feature| holders.entry(feature).or_default().push(from));
        }
        let mut likely = Vec::new();
        for (turn, to) in (0..added.len()).filter(|&to| !is_new_taken[to]).enumerate() {
            let mut shared: Vec<_> =
                features(added[to], &new_lines[to]).filter_map(|feature| holders.get_key_value(&feature)).collect();
            shared
                .sort_unstable_by_key(|&(feature, files)| (!matches!(feature, Feature::Text(_)), files.len(), feature));
            let mut tried = FxHashSet::default();
            let candidates = shared.into_iter().flat_map(|(_, files)| {
                let (before, after) = files.split_at(turn % files.len());
                after.iter().chain(before).take(MOST_TRIALS).copied()
            });
            for from in candidates.filter(|&from| tried.insert(from)).take(MOST_TRIALS) {
                let (old, new, is_namesake) = (&old_lines[from], &new_lines[to], deleted[from].0 == added[to].0);
                // A small file that keeps its name may well double in the move.
                let whole = if is_namesake { (old.len() + new.len()) / 2 } else { old.len().max(new.len()) };
                let percent = if deleted[from].1 == added[to].1 {
                    101
                } else {
                    100 * old.intersection(new).count() / whole.max(1)
                };
                likely.extend((percent >= 50).then_some((
                    Reverse((percent, is_namesake)),
                    from.abs_diff(to),
                    from,
                    to,
                )));
            }
        }
        likely.sort_unstable();
        let known = pairs.len();
        for (.., from, to) in likely {
            if !is_old_taken[from] && !is_new_taken[to] {
                (is_old_taken[from], is_new_taken[to]) = (true, true);
                pairs.push((from, to));
            }
        }
        if pairs.len() == known || pairs.len() == added.len() {
            break;
        }
    }
    pairs
}

fn lines(text: &str) -> FxHashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn features<'a>((name, text): File<'a>, lines: &FxHashSet<&'a str>) -> impl Iterator<Item = Feature<'a>> {
    [Feature::Text(text), Feature::Name(name)].into_iter().chain(lines.iter().map(|line| Feature::Line(line)))
}
