//! The installed copies for which another root stands in. They may be of any version, so nothing is answered from them.

use super::{Found, Installation};

impl Installation<'_, '_> {
    /// The name of the package that `found` lies in and the root that provides it, if one does.
    pub(super) fn live_root(&self, found: &Found) -> Option<(&str, &str)> {
        let package = match found {
            Found::Symbols(groups) => self.libraries.package(groups.first()?.first()?.file),
            Found::Area(area) => &area.package,
        };
        // Each package manager has its own spellings, and a group may stand before the name.
        let plain = |name: &str| name.rsplit(':').next().unwrap_or(name).to_lowercase().replace(['_', '.'], "-");
        let live = self.live.get_or_init(|| rutter_roots::live_packages(self.call, self.view));
        let (name, root) = live.iter().find(|(name, _)| plain(name) == plain(&package.name))?;
        Some((name, root))
    }
}
