//! Which files tend to change in one commit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Changeset;

/// Fewer shared commits than this are chance.
const FEWEST_TOGETHER: usize = 3;

/// Two files that often change in one commit. The path of `a` comes first.
pub struct CoChange<'a> {
    pub a: &'a str,
    pub b: &'a str,
    pub commits: usize,
}

/// An unchanged file that usually changes with a changed one.
pub struct Companion {
    pub file: String,
    pub with: String,
    /// In how many of the `of` recent commits of `with`.
    pub together: usize,
    pub of: usize,
}

/// The commits that two files share.
#[derive(Clone, Copy, Default)]
struct Shared {
    count: usize,
    weight: f32,
}

impl Shared {
    /// A commit that is `half_life` commits old weighs half.
    fn add(&mut self, age: usize, half_life: f32) {
        self.count += 1;
        self.weight += (-(age as f32) / half_life).exp2();
    }
}

/// The pairs with most shared `commits` first. Those are newest first, and a recent one counts for more.
pub fn cochanges(commits: &[Changeset]) -> Vec<CoChange<'_>> {
    const HALF_LIFE: f32 = 100.0;
    let mut shared: FxHashMap<(&str, &str), Shared> = FxHashMap::default();
    for (age, Changeset { paths }) in commits.iter().enumerate() {
        for pair in paths.iter().flat_map(|a| paths.iter().map(move |b| (&**a, &**b))).filter(|(a, b)| a < b) {
            shared.entry(pair).or_default().add(age, HALF_LIFE);
        }
    }
    let mut pairs: Vec<_> = shared.into_iter().filter(|(_, shared)| shared.count >= FEWEST_TOGETHER).collect();
    pairs.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight).then(a.0.cmp(&b.0)));
    pairs.into_iter().map(|((a, b), shared)| CoChange { a, b, commits: shared.count }).collect()
}

/// The other files that were in more than half of the recent commits of a `changed` one, the newest counting most.
pub fn companions(commits: &[Changeset], changed: &FxHashSet<&str>) -> Vec<Companion> {
    const COMMITS_WEIGHED: usize = 12;
    /// Counted in the commits of the one file.
    const HALF_LIFE: f32 = 4.0;
    let mut commits_of: FxHashMap<&str, Vec<&Changeset>> = FxHashMap::default();
    for commit in commits {
        for path in commit.paths.iter().filter(|path| changed.contains(path.as_str())) {
            commits_of.entry(path).or_default().push(commit);
        }
    }
    let mut found = Vec::new();
    for (with, own) in commits_of {
        let (mut all, mut shared) = (Shared::default(), FxHashMap::<&str, Shared>::default());
        for (age, commit) in own.iter().take(COMMITS_WEIGHED).enumerate() {
            all.add(age, HALF_LIFE);
            for path in commit.paths.iter().filter(|path| !changed.contains(path.as_str())) {
                shared.entry(path).or_default().add(age, HALF_LIFE);
            }
        }
        for (file, Shared { count, weight }) in shared {
            if count >= FEWEST_TOGETHER && 2.0 * weight > all.weight {
                let companion = Companion { file: file.into(), with: with.into(), together: count, of: all.count };
                found.push((weight / all.weight, companion));
            }
        }
    }
    found.sort_by(|(x, a), (y, b)| y.total_cmp(x).then_with(|| (&a.file, &a.with).cmp(&(&b.file, &b.with))));
    let mut seen = FxHashSet::default();
    found.into_iter().map(|(_, companion)| companion).filter(|it| seen.insert(it.file.clone())).collect()
}
