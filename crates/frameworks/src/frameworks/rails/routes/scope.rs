//! What the blocks around a route give it, as `ActionDispatch::Routing::Mapper::Scope` does.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Level {
    #[default]
    Top,
    /// Directly in the block of `resources` or `resource`.
    Resource,
    Nested,
    Member,
    Collection,
    New,
}

#[derive(Clone, Default)]
pub(super) struct Resource {
    pub(super) path: String,
    pub(super) member_name: String,
    pub(super) collection_name: String,
    /// A singular resource has none.
    pub(super) param: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) path: String,
    pub(super) module: String,
    /// What the names of its routes start with.
    pub(super) name: String,
    pub(super) controller: String,
    pub(super) guards: Vec<String>,
    pub(super) is_shallow: bool,
    /// The path and the name without those of the resources around it.
    pub(super) shallow_path: String,
    pub(super) shallow_name: String,
    pub(super) level: Level,
    pub(super) resource: Resource,
}

impl Scope {
    /// The same within a block such as `member`, if this is that of a resource.
    pub(super) fn at(&self, level: Level) -> Self {
        let mut inner = self.clone();
        if self.level != Level::Resource {
            return inner;
        }
        let Resource { path, member_name, param, .. } = &self.resource;
        if self.is_shallow && param.is_some() && matches!(level, Level::Member | Level::Nested) {
            (inner.path, inner.name) = (self.shallow_path.clone(), self.shallow_name.clone());
        }
        let end = match (level, param) {
            (Level::Member, Some(param)) => format!(":{param}"),
            (Level::Nested, Some(param)) => format!(":{member_name}_{param}"),
            (Level::New, _) => "new".to_owned(),
            _ => String::new(),
        };
        if level == Level::Nested {
            inner.name = joined('_', &[&inner.name, member_name]);
        }
        Self { path: joined('/', &[&inner.path, path, &end]), level, ..inner }
    }

    /// The name of a route that calls itself `own`.
    pub(super) fn route_name(&self, own: &str) -> String {
        let Resource { member_name, collection_name, .. } = &self.resource;
        match self.level {
            Level::Collection => joined('_', &[own, &self.name, collection_name]),
            Level::Member => joined('_', &[own, &self.name, member_name]),
            Level::New => joined('_', &[own, "new", &self.name, member_name]),
            Level::Top | Level::Resource | Level::Nested => joined('_', &[&self.name, own]),
        }
    }

    /// What a file that is drawn in it needs to know.
    pub(super) fn texts(self) -> Vec<String> {
        [self.path, self.module, self.name].into_iter().chain(self.guards).collect()
    }

    pub(super) fn read(texts: &[String]) -> Self {
        let [path, module, name, guards @ ..] = texts else { return Self::default() };
        let (shallow_path, shallow_name) = (path.clone(), name.clone());
        let (path, module, name, guards) = (path.clone(), module.clone(), name.clone(), guards.to_vec());
        Self { path, module, name, guards, shallow_path, shallow_name, ..Self::default() }
    }
}

/// Those that are not empty.
pub(super) fn joined(separator: char, parts: &[&str]) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join(&separator.to_string())
}
