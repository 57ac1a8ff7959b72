//! The rules in force in one folder.
//!
//! From the strongest: `index.ignore`, `index.include`, `.rutterignore`, caches, tracked files, git's ignore files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::layer::{Match, Stack};
use super::listing::{Kind, Listing};
use super::{Input, Patterns, caches};
use crate::git::Tracked;
use crate::places::CACHE_FOLDER;
use crate::root::read_unconfined;
use crate::{Git, MAX_FILE_BYTES, Reason, RepoPath, Root, Stamp, credentials};

const GIT_IGNORE: &str = ".gitignore";
const OWN_IGNORE: &str = ".rutterignore";
pub(crate) const METADATA: &[&str] = &[".git", ".hg", ".jj", ".svn", CACHE_FOLDER];

/// Whether a change to an entry of this name can change what else counts, so that its folder must be walked again.
pub fn affects_rules(name: &str) -> bool {
    [GIT_IGNORE, OWN_IGNORE, crate::attributes::FILE_NAME, ".git"].contains(&name) || caches::is_sign(name)
}

/// What all the folders of one walk share.
pub(super) struct SharedRules<'a> {
    root: &'a Root,
    /// The path from the top of the worktree to the root, with its final slash. Rules see paths with this in front.
    pub(super) prefix: String,
    ignore: Stack,
    include: Stack,
    inputs: Mutex<Vec<Input>>,
}

struct Checkout {
    git: Git,
    /// Where paths within this worktree start.
    base: usize,
    ignore_case: bool,
    hash: gix::hash::Kind,
    /// Read only once a rule has matched something.
    tracked: OnceLock<Tracked>,
}

#[derive(Clone, Default)]
pub(super) struct Rules {
    checkout: Option<Arc<Checkout>>,
    git: Stack,
    own: Stack,
    /// The folder is left out, and is entered only for its exceptions.
    hidden: Option<Reason>,
    /// `index.include` names this folder or one above it.
    included: bool,
}

impl<'a> SharedRules<'a> {
    /// With the rules that reach the root from the folders above it.
    pub(super) fn new(root: &'a Root, patterns: &Patterns) -> (Self, Rules) {
        let (ignore, include) = Default::default();
        let mut book = Self { root, prefix: String::new(), ignore, include, inputs: Mutex::default() };
        let outer = root.git().filter(|git| git.work_dir() != root.path());
        let (rules, prefix) = outer.and_then(|git| book.rules_from_above(git)).unwrap_or_default();
        let setting = |name, list: &[String]| Stack::default().with(name, prefix.len(), list.join("\n").as_bytes());
        book.ignore = setting("index.ignore", &patterns.ignore);
        book.include = setting("index.include", &patterns.include);
        book.prefix = prefix;
        (book, rules)
    }

    /// None if they ignore the root itself, which the user chose all the same.
    fn rules_from_above(&self, git: Git) -> Option<(Rules, String)> {
        let top = git.work_dir().to_owned();
        let mut rules = self.open_checkout(git, 0, Rules::default());
        let mut path = String::new();
        for part in self.root.path().strip_prefix(&top).ok()? {
            rules.git = self.with_file(&rules.git, top.join(&path).join(GIT_IGNORE), path.len());
            path.push_str(part.to_str()?);
            if matches!(rules.git.matches(&path, true, rules.ignore_case()), Match::Excluded(_)) {
                return None;
            }
            path.push('/');
        }
        Some((rules, path))
    }

    /// A repository starts afresh: the ignore files of one around it do not apply.
    fn open_checkout(&self, git: Git, base: usize, outer: Rules) -> Rules {
        let config = git.config();
        config.sources.into_iter().for_each(|path| self.depend_on(path));
        let files = config.excludes_file.into_iter().chain([git.common_dir().join("info").join("exclude")]);
        let stack = files.fold(Stack::default(), |stack, path| self.with_file(&stack, path, base));
        let (ignore_case, hash) = (config.ignore_case, config.hash);
        let checkout = Checkout { git, base, ignore_case, hash, tracked: OnceLock::new() };
        Rules { checkout: Some(Arc::new(checkout)), git: stack, ..outer }
    }

    fn with_file(&self, stack: &Stack, path: PathBuf, base: usize) -> Stack {
        self.depend_on(path.clone());
        let name = path.strip_prefix(self.root.path()).unwrap_or(&path).to_string_lossy();
        stack.with(&name, base, &read_unconfined(&path, MAX_FILE_BYTES).unwrap_or_default())
    }

    /// Call it before reading the file, so that a write in between shows as a change.
    fn depend_on(&self, path: PathBuf) {
        let stamp = Stamp::of_path(&path);
        super::lock(&self.inputs).push(Input { path, stamp });
    }

    pub(super) fn into_inputs(self) -> Vec<Input> {
        let mut inputs = std::mem::take(&mut *super::lock(&self.inputs));
        inputs.sort_by(|a, b| a.path.cmp(&b.path));
        inputs.dedup_by(|a, b| a.path == b.path);
        inputs
    }

    /// Adds what a folder's own content says to the rules that it was admitted with.
    pub(super) fn enter(&self, folder: &RepoPath, listing: &Listing, mut rules: Rules) -> Result<Rules, Reason> {
        let base = self.prefix.len() + folder.as_str().len() + usize::from(!folder.is_root());
        if let Some(what) = caches::by_content(folder.name(), |name| listing.has(name))
            && !folder.is_root()
            && !rules.included
        {
            if !self.include.reaches_into(&format!("{}{folder}", self.prefix), false) {
                return Err(Reason::Cache(what));
            }
            rules.hidden = Some(Reason::Cache(what));
        }
        if listing.has(".git")
            && let Some(git) = Git::at(&self.root.absolute(folder))
        {
            if rules.checkout.as_ref().is_some_and(|outer| outer.git.common_dir() == git.common_dir()) {
                return Err(Reason::OtherWorktree);
            }
            rules = self.open_checkout(git, base, rules);
        }
        for (name, stack) in [(GIT_IGNORE, &mut rules.git), (OWN_IGNORE, &mut rules.own)] {
            // Git does not follow a link here either.
            if listing.kind_of(name) == Some(Kind::File)
                && let Ok(path) = folder.join(name)
            {
                self.depend_on(self.root.absolute(&path));
                *stack = stack.with(path.as_str(), base, &self.read_patterns(&path));
            }
        }
        Ok(rules)
    }

    fn read_patterns(&self, path: &RepoPath) -> Vec<u8> {
        let bytes = self.root.read_bytes(path).unwrap_or_default().0;
        if path.name() == GIT_IGNORE { bytes } else { crate::decode(bytes).unwrap_or_default().into_bytes() }
    }

    /// `path` starts with [`SharedRules::prefix`], here and below.
    pub(super) fn admit_file(&self, rules: &Rules, path: &str, name: &str) -> Result<(), Reason> {
        match self.judge(rules, path, name, None)? {
            Verdict::Hidden(Reason::Ignored(_))
                if self.is_tracked(rules, |tracked, base| tracked.has(&path[base..])) =>
            {
                Ok(())
            }
            Verdict::Hidden(reason) => Err(reason),
            Verdict::Included | Verdict::Visible => Ok(()),
        }
    }

    pub(super) fn admit_folder(
        &self,
        rules: &Rules,
        path: &str,
        name: &str,
        siblings: &Listing,
    ) -> Result<Rules, Reason> {
        let (hidden, included) = match self.judge(rules, path, name, Some(siblings))? {
            Verdict::Included => (None, true),
            Verdict::Visible => (None, false),
            Verdict::Hidden(reason) => {
                let by_git = matches!(reason, Reason::Ignored(_));
                if by_git && self.is_tracked(rules, |tracked, base| tracked.has(&path[base..])) {
                    // A submodule.
                    (None, false)
                } else if by_git && self.is_tracked(rules, |tracked, base| tracked.has_any_under(&path[base..]))
                    || self.include.reaches_into(path, by_git)
                {
                    (Some(reason), false)
                } else {
                    return Err(reason);
                }
            }
        };
        Ok(Rules { hidden, included, ..rules.clone() })
    }

    /// `siblings` is given for a folder. An error is an exclusion with no exceptions.
    fn judge(&self, rules: &Rules, path: &str, name: &str, siblings: Option<&Listing>) -> Result<Verdict, Reason> {
        let ask = |stack: &Stack| stack.matches(path, siblings.is_some(), rules.ignore_case());
        if METADATA.contains(&name) {
            return Err(Reason::Metadata);
        }
        let holds_credentials = if siblings.is_some() { credentials::is_folder } else { credentials::is_file };
        if holds_credentials(name) {
            return Err(Reason::Credentials);
        }
        if let Match::Excluded(rule) = ask(&self.ignore) {
            return Err(Reason::Ignored(rule));
        }
        let cache = siblings.and_then(|siblings| caches::by_name(name, |name| siblings.has(name)));
        // Every stack calls a match "excluded", that of `index.include` too.
        if matches!(ask(&self.include), Match::Excluded(_)) || rules.included && cache.is_none() {
            return Ok(Verdict::Included);
        }
        match ask(&rules.own) {
            Match::Excluded(rule) => return Err(Reason::Ignored(rule)),
            Match::Readmitted => return Ok(Verdict::Visible),
            Match::None => {}
        }
        if let Some(reason) = cache.map(Reason::Cache).or_else(|| rules.hidden.clone()) {
            return Ok(Verdict::Hidden(reason));
        }
        Ok(match ask(&rules.git) {
            Match::Excluded(rule) => Verdict::Hidden(Reason::Ignored(rule)),
            Match::None | Match::Readmitted => Verdict::Visible,
        })
    }

    fn is_tracked(&self, rules: &Rules, ask: impl Fn(&Tracked, usize) -> bool) -> bool {
        rules.checkout.as_ref().is_some_and(|checkout| {
            let git_dir: &Path = checkout.git.git_dir();
            let tracked = checkout.tracked.get_or_init(|| {
                self.depend_on(git_dir.join("index"));
                Tracked::read_or_empty(git_dir, checkout.hash)
            });
            ask(tracked, checkout.base)
        })
    }
}

enum Verdict {
    Included,
    Visible,
    /// Left out, unless git tracks it or a setting reaches into it.
    Hidden(Reason),
}

impl Rules {
    fn ignore_case(&self) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| checkout.ignore_case)
    }
}
