//! Binding notes to code, and finding that code again.
//!
//! An anchor describes the code as it was when its note was last confirmed, and no reader changes what
//! it says. So each worktree, and each teammate, works out its own answer from the same record.

mod carry;
mod folder;
mod follow;
mod layout;
mod lookalikes;
mod mention;
mod notes;
mod origin;
mod prose;
mod restamp;
mod traits;

use std::borrow::Cow;
use std::sync::Arc;

use rutter_graph::View;
use rutter_model::{DefRef, FileId};
use rutter_repo::{RepoPath, Root};
use serde::{Deserialize, Serialize};

use self::origin::Checkout;

pub use carry::Carrier;
pub use lookalikes::Lookalikes;
pub(crate) use mention::looks_like_code;
pub use mention::mentions;
pub use notes::{AnchoredNote, AnchoredNotes, CarriedNotes};
pub use origin::Origin;

const FILE: &str = "file";
const FOLDER: &str = "folder";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// From the top of the worktree, which a root need not be.
    pub(crate) path: String,
    /// Qualified. Empty for a file or folder.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) symbol: String,
    /// The last part of the symbol, or else of the path.
    pub(crate) name: String,
    pub(crate) kind: String,
    /// A symbol's `Def::shape`, or a hash of the exact text of a file or folder.
    pub(crate) shape: u32,
    #[serde(flatten)]
    pub(crate) traits: Traits,
    #[serde(flatten)]
    pub origin: Origin,
}

/// What else helps to know the code again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Traits {
    /// The `Def::SHAPE_VERSION` of a symbol's shape. The first release stored none.
    #[serde(skip_serializing_if = "Option::is_none")]
    shape_version: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    restamp: Option<restamp::Restamp>,
    /// A hash of the text without its layout. Unlike the shape, it does not depend on a grammar's version.
    text: u32,
    /// The lowest hashes of the names that a symbol uses, or that a file defines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    words: Vec<u16>,
    /// The rarest of those names, by which the project is searched for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clues: Vec<String>,
    /// Hashes of the names of the symbols before and after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    between: Option<[u16; 2]>,
    /// Some of a folder's files, each with a hash of what it defines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<(String, u32)>,
    /// What resembled it already, and so cannot be what it has become.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lookalikes: Vec<u32>,
    /// Too much resembled it this closely, or less, to list. Such a likeness proves nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    crowded_from: Option<follow::MatchKind>,
}

/// What a note can be bound to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A symbol, or a whole file.
    Code(DefRef),
    Folder(RepoPath),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    // As it was, though perhaps renamed, moved or reformatted.
    Current,
    // The index is off or unfinished, the file does not parse or is not checked out, or the note is about another project.
    Unknown,
    // It is on a branch or in a worktree that this one has not merged.
    Unmerged,
    Changed,
    Gone,
}

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Unknown => "unknown",
            Self::Unmerged => "unmerged",
            Self::Changed => "changed",
            Self::Gone => "gone",
        }
    }

    /// Whether the note needs another look.
    pub fn is_stale(self) -> bool {
        matches!(self, Self::Changed | Self::Gone)
    }
}

/// Where an anchor's code is now or, if it was not found, where it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    pub state: State,
    pub file: String,
    /// A file or folder has none.
    pub name: Option<String>,
    pub qualified_name: Option<String>,
    pub line: Option<u32>,
    /// `path#name` as it was bound, if it has moved or been renamed since.
    pub was: Option<String>,
    /// Set when it is [`State::Unmerged`], unless its head was detached.
    pub branch: Option<String>,
    pub found: Option<Target>,
}

impl Anchor {
    /// All that can be said without an index.
    pub fn unchecked(&self) -> Location {
        self.not_found(&self.path, State::Unknown)
    }

    fn not_found(&self, file: &str, state: State) -> Location {
        let given = |text: &String| (!text.is_empty()).then(|| text.clone());
        let branch = given(&self.origin.branch).filter(|_| state == State::Unmerged);
        let qualified_name = given(&self.symbol);
        let name = qualified_name.as_ref().map(|_| self.name.clone());
        Location { state, file: file.to_owned(), name, qualified_name, line: None, was: None, branch, found: None }
    }
}

/// One view of one worktree, against which anchors are made and followed.
pub struct Code<'a> {
    view: &'a View,
    root: &'a Root,
    checkout: Checkout<'a>,
    lookalikes: Arc<Lookalikes>,
}

impl<'a> Code<'a> {
    pub fn new(view: &'a View, root: &'a Root, lookalikes: Arc<Lookalikes>) -> Self {
        Self { view, root, checkout: Checkout::of(root), lookalikes }
    }

    pub fn view(&self) -> &'a View {
        self.view
    }

    pub fn origin(&self) -> &Origin {
        self.checkout.origin()
    }

    pub fn bind(&self, target: &Target) -> Anchor {
        let mut anchor = match target {
            Target::Code(symbol) => self.anchor_code(*symbol),
            Target::Folder(path) => self.anchor_folder(path),
        };
        anchor.origin = self.checkout.origin().clone();
        if let Target::Code(symbol) = *target {
            self.list_lookalikes(&mut anchor, symbol);
        }
        anchor
    }

    /// A note's anchors once its writer has vouched for it again, with `more` added.
    ///
    /// Each is bound to its code as that is now. What is gone is let go, and what cannot be seen from here stays.
    pub fn confirm(&self, anchors: &[Anchor], more: &[Target]) -> Vec<Anchor> {
        let (mut targets, mut unseen) = (Vec::new(), Vec::new());
        for anchor in anchors {
            match self.locate(anchor) {
                Location { state: State::Unknown, .. } => unseen.push(anchor.clone()),
                Location { found: Some(target), .. } => targets.push(target),
                Location { state: State::Gone, .. } => {}
                _ => unseen.push(anchor.clone()),
            }
        }
        targets.extend_from_slice(more);
        let distinct = targets.iter().enumerate().filter(|(at, target)| !targets[..*at].contains(target));
        distinct.map(|(_, target)| self.bind(target)).chain(unseen).collect()
    }

    /// The text that the view's facts were made from, unless the file has changed since.
    fn text(&self, file: FileId) -> Option<Cow<'a, str>> {
        if let Some(buffer) = self.view.buffer(file) {
            return Some(Cow::Borrowed(buffer));
        }
        let text = self.root.read(&RepoPath::new(self.view.path(file)).ok()?).ok()?.text;
        (xxhash_rust::xxh3::xxh3_64(text.as_bytes()) == self.view.info(file).hash).then_some(Cow::Owned(text))
    }
}
