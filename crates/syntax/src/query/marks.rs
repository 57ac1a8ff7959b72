//! What a query's captures mean.

use rutter_model::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Define(Kind),
    /// One of the clauses that together are a function.
    Clause,
    /// A function that no call goes to by its name, such as one method of a generic function.
    Signature,
    /// The same, where its body is elsewhere.
    Prototype,
    /// One of the parts that together are a class, such as its interface.
    Part,
    /// Members added to the type that is named.
    Extension,
    /// A namespace that covers its node. With no name, it is the global one.
    Namespace,
    /// A namespace that lasts until the next, or to the end of what holds it.
    Package,
    Closure,
    /// Each name within it is a parameter or a local.
    Local,
    Call,
    Use,
    Inherit,
    /// A module, whose members are not brought in.
    Import,
    /// A module, with all its members.
    Open,
    /// Hides what later patterns say of the node.
    Ignore,
    /// The same, and of everything in it.
    Skip,
}

/// A node that tells more of the action in the same pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Name,
    /// Where a signature ends. It may follow the definition's node.
    Body,
    /// The list of parameters or arguments, where their number tells functions apart.
    Arity,
    /// The value or type that is called on, or that a function is added to.
    Receiver,
    /// The module that a name is taken from, or the path of a namespace that is no definition.
    Qualifier,
    Alias,
}

#[derive(Clone, Copy)]
pub(super) enum Capture {
    Action(Action),
    Part(Part),
    /// Only a predicate uses it.
    Other,
}

impl Capture {
    pub(super) fn named(name: &str) -> Result<Self, String> {
        Ok(match name {
            "clause" => Self::Action(Action::Clause),
            "part" => Self::Action(Action::Part),
            "extension" => Self::Action(Action::Extension),
            "namespace" => Self::Action(Action::Namespace),
            "package" => Self::Action(Action::Package),
            "closure" => Self::Action(Action::Closure),
            "local" => Self::Action(Action::Local),
            "call" => Self::Action(Action::Call),
            "use" => Self::Action(Action::Use),
            "inherit" => Self::Action(Action::Inherit),
            "import" => Self::Action(Action::Import),
            "open" => Self::Action(Action::Open),
            "ignore" => Self::Action(Action::Ignore),
            "skip" => Self::Action(Action::Skip),
            "signature" => Self::Action(Action::Signature),
            "prototype" => Self::Action(Action::Prototype),
            "name" => Self::Part(Part::Name),
            "body" => Self::Part(Part::Body),
            "arity" => Self::Part(Part::Arity),
            "receiver" => Self::Part(Part::Receiver),
            "qualifier" => Self::Part(Part::Qualifier),
            "alias" => Self::Part(Part::Alias),
            _ if name.starts_with('_') => Self::Other,
            _ => match Kind::ALL.iter().find(|kind| kind.as_str() == name) {
                Some(&kind) => Self::Action(Action::Define(kind)),
                None => return Err(format!("the capture @{name} means nothing")),
            },
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) row: u32,
    /// Of the patterns that mark one node, the first counts.
    pub(super) pattern: usize,
    pub(super) action: Action,
    /// The first and last row of each [`Part`]. The absent node where it has none.
    parts: [[u32; 2]; 6],
}

impl Mark {
    /// Adds a mark for each action of one match.
    pub(super) fn gather(pattern: usize, captures: impl Iterator<Item = (Capture, u32)>, marks: &mut Vec<Self>) {
        let (first, mut parts) = (marks.len(), [[0; 2]; 6]);
        for (capture, row) in captures {
            match capture {
                Capture::Action(action) => marks.push(Self { row, pattern, action, parts }),
                Capture::Part(part) => {
                    let [first, _] = parts[part as usize];
                    parts[part as usize] = [if first == 0 { row } else { first }, row];
                }
                Capture::Other => {}
            }
        }
        marks[first..].iter_mut().for_each(|mark| mark.parts = parts);
    }

    /// A part may be captured more than once, to span several nodes.
    pub(super) fn part(&self, part: Part) -> [u32; 2] {
        self.parts[part as usize]
    }
}
