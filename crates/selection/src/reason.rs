//! Why a test is selected.

use rutter_graph::View;
use rutter_model::DefRef;

use crate::steps::Link;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// `uses Cart.total`, `through pay`, `may run Cart.__len__ through pay`, `imports shop/plugins.py`.
    pub text: String,
    pub basis: Basis,
    pub hops: u32,
    /// What it reaches first on its way.
    pub from: String,
    /// Where the graph lost the trail, if it did.
    pub lost_at: Option<String>,
    /// The smaller, the likelier that it really runs the code.
    pub(crate) cost: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// Each step is a proven use, which may be by dispatch.
    Proven,
    /// Some step is a possible use, or one that spells no name.
    Possible,
    /// The trail is lost, and the test is one of those that could get there.
    Widened,
}

/// How the walk came to a test.
pub(crate) struct Way {
    pub(crate) cost: u32,
    pub(crate) hops: u32,
    /// The last code on the way before it, and whether that is a seed.
    pub(crate) from: Option<(DefRef, bool)>,
    /// The first of the weakest links, and where it starts.
    pub(crate) doubt: Option<(Link, DefRef)>,
}

impl Reason {
    pub(crate) fn of(view: &View, Way { cost, hops, from, doubt }: Way) -> Self {
        let name = |symbol: DefRef| match symbol.def.get() {
            Some(def) => view.facts(symbol.file).qualified_name(def),
            None => view.path(symbol.file).to_owned(),
        };
        let nearest = from.map(|(symbol, _)| name(symbol)).unwrap_or_default();
        let through = |place: &str| if nearest == place { String::new() } else { format!(" through {nearest}") };
        let text = match (doubt, from) {
            (_, None) => "itself".to_owned(),
            (None, Some((_, true))) => format!("uses {nearest}"),
            (None, Some((_, false))) => format!("through {nearest}"),
            (Some((link, at)), _) => {
                let path = view.path(at.file);
                match link {
                    Link::Lost | Link::Import if from.is_some_and(|(from, _)| from.file == at.file) => {
                        format!("imports {path}")
                    }
                    Link::Lost | Link::Import => format!("imports {path}{}", through(path)),
                    Link::Loader => format!("may load {path} by name{}", through(path)),
                    Link::Spawn => "may start the program".into(),
                    Link::Request => "makes a request that Rutter cannot follow".into(),
                    Link::Spelled => format!("may ask for {}", name(at)),
                    Link::Folder => format!("may depend on {path}"),
                    _ => format!("may run {}{}", name(at), through(&name(at))),
                }
            }
        };
        let basis = doubt.map_or(Basis::Proven, |(link, _)| link.basis());
        let lost_at = doubt.filter(|_| basis == Basis::Widened).map(|(_, at)| name(at));
        Self { text, basis, hops, from: nearest, lost_at, cost }
    }

    /// For a file that the walk had not come to when it was clear that most would be needed.
    pub(crate) fn most(hops: u32) -> Self {
        let text = "most of the suite is needed".into();
        Self { text, basis: Basis::Widened, hops, from: String::new(), lost_at: None, cost: u32::MAX }
    }
}
