//! The roots of one server as one system, with the calls that pass between its services.

use std::sync::{Arc, Mutex};

use rutter_architecture::{Bridge, Direction, Infrastructure, Inventory, Matcher, Node, Route, Services, Step};
use rutter_graph::View;
use rutter_knowledge::{Observations, Observed};
use rutter_locate::Symbol;
use rutter_model::DefRef;
use rutter_repo::lock;
use rutter_workspace::text::counted;
use rutter_workspace::{Access, Call, Project, Result};

use super::selection::{cached, reader};

pub(crate) struct System {
    /// The call's own root first.
    pub(crate) members: Vec<Member>,
    pub(crate) bridges: Vec<Bridge>,
}

pub(crate) struct Member {
    pub(crate) project: Arc<Project>,
    pub(crate) view: View,
    pub(crate) services: Arc<Services>,
}

/// The routes and requests of one root.
pub(crate) fn services(call: &Call<'_>, view: &View) -> Result<Arc<Services>> {
    Ok(System::open(call, view)?.members.swap_remove(0).services)
}

pub(crate) fn infrastructure(call: &Call<'_>, view: &View) -> Result<Arc<Infrastructure>> {
    let inventory = call.project().state().get::<Mutex<Inventory>>();
    cached(call, view, "", || Ok(lock(&inventory).infrastructure(view, &reader(call, view))))
}

/// None if the store cannot be read: the code tools work without it.
pub(crate) fn observed(call: &Call<'_>, view: &View) -> Vec<Observed> {
    let code = crate::memory::code_in(call, view);
    let stored = call.database(Access::Read, Observations::new).and_then(|store| Ok(lock(&store).all(&code)?));
    let body = |symbol| rutter_analysis::with_body(view, symbol);
    stored.into_iter().flatten().map(|it| Observed { caller: body(it.caller), callee: body(it.callee), ..it }).collect()
}

impl System {
    pub(crate) fn open(call: &Call<'_>, view: &View) -> Result<Self> {
        Self::new(call, view, true)
    }

    /// For following requests. Where none can pass between roots, routes are not sought, and every member's lists are empty.
    pub(crate) fn for_crossing(call: &Call<'_>, view: &View) -> Result<Self> {
        Self::new(call, view, false)
    }

    fn new(call: &Call<'_>, view: &View, lists_routes: bool) -> Result<Self> {
        let roots = roots(call, view)?;
        let needs_routes =
            lists_routes || roots.len() > 1 && roots.iter().any(|(_, view)| Services::has_requests(view));
        let mut members = Vec::new();
        for (project, view) in roots {
            let services = match needs_routes {
                true => cached(&call.on(&project), &view, "", || Ok(Services::of(&view)))?,
                false => Arc::default(),
            };
            members.push(Member { project, view, services });
        }

        let generations = format!("{:?}", Vec::from_iter(members.iter().map(|member| member.view.generation())));
        let projects = Vec::from_iter(members.iter().map(|member| (&member.view, &*member.services)));
        let matcher = call.project().state().get::<Mutex<Matcher>>();
        let mut bridges = cached(call, view, &generations, || Ok(lock(&matcher).bridges(&projects)))?.to_vec();
        for (project, member) in members.iter().enumerate() {
            bridges.extend(observed(&call.on(&member.project), &member.view).into_iter().map(|seen| Bridge {
                caller: Node { project, symbol: seen.caller },
                callee: Node { project, symbol: seen.callee },
                how: format!("observed {}", counted(seen.count as usize, "time")),
                line: None,
            }));
        }
        Ok(Self { members, bridges })
    }

    /// Each with the place of its member, and its own place in that member's list.
    pub(crate) fn routes(&self) -> impl Iterator<Item = ((usize, usize), &Route)> {
        let members = self.members.iter().enumerate();
        members.flat_map(|(member, it)| {
            it.services.routes.iter().enumerate().map(move |(at, route)| ((member, at), route))
        })
    }

    /// From symbols of the call's own root. Empty if there is no bridge that could be crossed.
    pub(crate) fn walk(&self, call: &Call<'_>, starts: &[DefRef], direction: Direction, depth: u32) -> Vec<Step<'_>> {
        if self.bridges.is_empty() {
            return Vec::new();
        }
        let views = Vec::from_iter(self.members.iter().map(|member| &member.view));
        let starts = Vec::from_iter(starts.iter().map(|&symbol| Node { project: 0, symbol }));
        rutter_architecture::walk(&views, &self.bridges, &starts, direction, depth, &|| !call.is_cancelled())
    }

    pub(crate) fn symbol(&self, node: Node) -> Symbol {
        Symbol::of(&self.members[node.project].view, node.symbol)
    }

    /// The name of a member's root, unless that is the call's own.
    pub(crate) fn foreign_root(&self, member: usize) -> Option<String> {
        (member > 0).then(|| self.members[member].project.name())
    }
}

/// What follows a place that lies in another root.
pub(crate) fn in_root(root: Option<&str>) -> String {
    root.map(|root| format!(" in {root}")).unwrap_or_default()
}

/// A worktree or a folder that the call named stands alone. So does a root beside others that cannot be read.
fn roots(call: &Call<'_>, view: &View) -> Result<Vec<(Arc<Project>, View)>> {
    let is_own = |project: &Arc<Project>| std::ptr::eq(&**project, call.project());
    let (own, others): (Vec<_>, Vec<_>) =
        call.workspace().projects(None).unwrap_or_default().into_iter().partition(is_own);
    let Some(own) = own.into_iter().next() else {
        return Ok(vec![(call.workspace().projects(Some(&call.project().name()))?.swap_remove(0), view.clone())]);
    };
    let with_view = |project: Arc<Project>| {
        let view = call.on(&project).read(|view| Ok(view.clone())).ok()?;
        Some((project, view))
    };
    Ok([(own, view.clone())].into_iter().chain(others.into_iter().filter_map(with_view)).collect())
}
