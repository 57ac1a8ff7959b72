//! What a document's status means.
//!
//! There are few ways to say that something is agreed and no end of ways to say that it is not, so only a word that is
//! known to mean yes puts a document in force.

const AGREED: &str = "accepted accept approved adopted agreed decided ratified confirmed signed enacted active current \
    final finalized finalised stable valid effective effect force use binding implemented implementing applied done \
    complete completed shipped released deployed live published standard amended updated revised extended partly \
    partially akzeptiert angenommen beschlossen accepté acceptée aceptado aceptada aprobado aprobada aceito aprovado \
    accettato geaccepteerd принято принят 已接受 已采纳 已通过 承認 承認済み 採用";
const SUPERSEDED: &str = "superseded superceded replaced";
const ENDED: &str = "deprecated obsolete obsoleted retired expired archived outdated inactive historical sunset \
    discontinued removed";
const REFUSED: &str = "rejected withdrawn abandoned declined cancelled canceled dropped denied refused discarded \
    dismissed scrapped revoked rescinded reverted reversed rolled void invalid duplicate wontfix won't";
/// What follows one of these has not happened.
const NOT_YET: &str = "not never non no to awaiting pending needs need for proposed draft almost being";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Agreed,
    /// Proposed, on hold, or in words that are not known.
    Open,
    Superseded,
    /// It held once.
    Ended,
    /// It never held, or was taken back.
    Refused,
}

impl Status {
    /// The first word that has a meaning decides. A document with no status holds.
    pub(crate) fn of(status: Option<&str>) -> Self {
        let Some(status) = status else { return Self::Agreed };
        let words: Vec<&str> = status.split(' ').collect();
        let meaning = |at: usize| {
            let is_in = |list: &str| list.split(' ').any(|listed| listed == words[at]);
            match words[at..] {
                ["no", "longer", ..] => Some(Self::Ended),
                ["not" | "never", "accepted" | "approved" | "adopted" | "planned" | "pursued", ..] => {
                    Some(Self::Refused)
                }
                _ if is_in(NOT_YET) => Some(Self::Open),
                _ if is_in(AGREED) => Some(Self::Agreed),
                _ if is_in(SUPERSEDED) => Some(Self::Superseded),
                _ if is_in(ENDED) => Some(Self::Ended),
                _ => is_in(REFUSED).then_some(Self::Refused),
            }
        };
        (0..words.len()).find_map(meaning).unwrap_or(Self::Open)
    }
}
