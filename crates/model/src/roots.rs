//! The roots that one view holds, and how its paths tell them apart.
//!
//! The files of the view's own root keep their paths. Another root's lie under the way there: `../app/main.py` for a
//! sibling, and else with `/./` after the root's folder, as in `../../work/app/./main.py`. Either is a true path from the
//! own root, and no path of a root's own can look like one.

/// Empty for a view of one root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roots {
    /// The view's own root first.
    pub members: Vec<JoinedRoot>,
    pub packages: Vec<LivePackage>,
    /// The symbolic links that lead from one root into another, each with its target.
    pub links: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JoinedRoot {
    /// What its paths start with. Empty for the view's own.
    pub top: String,
    /// Its absolute path.
    pub place: String,
    /// The tops of the roots that it depends on, directly or not.
    pub dependencies: Vec<String>,
}

/// A package that one root takes from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LivePackage {
    /// The top of the root that takes it.
    pub user: String,
    /// What that root calls it. Empty if it only says where it is.
    pub name: String,
    pub folder: String,
}

/// The folder of the root that holds a file or folder.
#[inline]
pub fn top_of(path: &str) -> &str {
    if !path.starts_with("../") && !path.starts_with("./") {
        return "";
    }
    let marked = path.find("/./").map(|at| at + 2).or(path.ends_with("/.").then_some(path.len()));
    &path[..marked.or_else(|| path.match_indices('/').nth(1).map(|(at, _)| at)).unwrap_or(path.len())]
}

/// A path as its own root knows it.
#[inline]
pub fn within_root(path: &str) -> &str {
    match top_of(path) {
        "" => path,
        top => path[top.len()..].trim_start_matches('/'),
    }
}

/// The path of what lies at `inner` below a folder. Either may be empty.
pub fn below(folder: &str, inner: &str) -> String {
    [folder, if folder.is_empty() || inner.is_empty() { "" } else { "/" }, inner].concat()
}

fn parts(place: &str) -> impl Iterator<Item = &str> {
    place.split(['/', std::path::MAIN_SEPARATOR]).filter(|part| !matches!(*part, "" | "."))
}

impl JoinedRoot {
    /// The root at `place`, in the view of the one at `own`.
    pub fn new(own: &str, place: &str) -> Self {
        let shared = parts(own).zip(parts(place)).take_while(|(a, b)| a == b).count();
        let (up, down) = (parts(own).count() - shared, Vec::from_iter(parts(place).skip(shared)));
        let top = match (up, &down[..]) {
            (0, []) => String::new(),
            (1, [sibling]) => format!("../{sibling}"),
            (0, _) => format!("./{}/.", down.join("/")),
            _ => [vec![".."; up], down, vec!["."]].concat().join("/"),
        };
        Self { top, place: place.into(), dependencies: Vec::new() }
    }

    /// Its top as a person would write it.
    pub fn way(&self) -> &str {
        self.top.trim_start_matches("./").trim_end_matches("/.")
    }
}

impl Roots {
    pub fn are_several(&self) -> bool {
        !self.members.is_empty()
    }

    pub fn holder(&self, path: &str) -> Option<&JoinedRoot> {
        let top = top_of(path);
        self.members.iter().find(|member| member.top == top)
    }

    /// Whether code at `from` can name what is at `to`: it lies in the same root, or in one that its root depends on.
    pub fn sees(&self, from: &str, to: &str) -> bool {
        let top = top_of(to);
        top_of(from) == top || self.holder(from).is_some_and(|root| root.dependencies.iter().any(|it| it == top))
    }

    /// The view's path for an absolute one, or for any way there from the own root. None outside its roots.
    pub fn locate(&self, path: &str) -> Option<String> {
        let own = if std::path::Path::new(path).is_absolute() { "" } else { self.members.first()?.place.as_str() };
        let mut whole = Vec::new();
        for part in parts(own).chain(parts(path)) {
            if part == ".." {
                whole.pop();
            } else {
                whole.push(part);
            }
        }
        let depth = |member: &JoinedRoot| parts(&member.place).count();
        let holds = |member: &&JoinedRoot| parts(&member.place).eq(whole.iter().copied().take(depth(member)));
        let holder = self.members.iter().filter(holds).max_by_key(|member| depth(member))?;
        Some(below(&holder.top, &whole[depth(holder)..].join("/")))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_tells_its_root_wherever_that_lies() {
        let places = ["/w/lib", "/w/app", "/x/y/app", "/w", "/w/lib/inner"];
        let roots = Roots { members: places.map(|it| JoinedRoot::new(places[0], it)).into(), ..Roots::default() };
        let ways = Vec::from_iter(roots.members.iter().map(JoinedRoot::way));
        assert_eq!(ways, ["", "../app", "../../x/y/app", "..", "inner"]);
        for member in &roots.members {
            let path = roots.locate(&format!("{}/src/a.py", member.place)).unwrap();
            assert_eq!((top_of(&path), within_root(&path)), (&*member.top, "src/a.py"));
            assert_eq!((top_of(&member.top), within_root(&member.top)), (&*member.top, ""));
            assert_eq!(roots.locate(&below(member.way(), "src/a.py")), Some(path));
        }
        assert_eq!(roots.locate("../app/../lib/a.py").as_deref(), Some("a.py"));
        assert_eq!(roots.locate("../../x/other/a.py"), None);
    }
}
