//! The installed libraries that the project imports, and what is wrong with any.

use rutter_graph::View;
use rutter_workspace::text::{Text, counted, say, some};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use crate::code::library::{self, HOW_TO_ALLOW};

const MOST_DAMAGED: usize = 10;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Libraries {
    packages: Vec<Package>,
    /// Each lacks some or all of its declarations.
    damaged: Vec<Damaged>,
    /// A package cache outside the root is not read, for want of `rutter allow --libraries`.
    needs_permission: bool,
}

#[derive(Serialize, JsonSchema)]
struct Package {
    name: String,
    version: String,
}

#[derive(Serialize, JsonSchema)]
struct Damaged {
    package: String,
    problems: Vec<String>,
}

impl Merge for Libraries {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { packages: list, damaged: list, needs_permission: any })
    }
}

impl Libraries {
    /// None if there is nothing to say.
    pub(super) fn of(call: &Call<'_>, view: &View) -> Option<Self> {
        library::with(call, view, |installed| {
            let packages: Vec<_> =
                installed.packages().into_iter().map(|it| Package { name: it.name, version: it.version }).collect();
            let (damage, needs_permission) = (installed.libraries.damage(), installed.libraries.lacks_permission());
            let damaged = damage.chunk_by(|a, b| a.package == b.package).map(|all| Damaged {
                package: all[0].package.to_string(),
                problems: all.iter().map(|it| it.problem.clone()).collect(),
            });
            let has_news = !packages.is_empty() || !damage.is_empty() || needs_permission;
            has_news.then(|| Self { packages, damaged: damaged.collect(), needs_permission })
        })
    }

    pub(super) fn render(&self, text: &mut Text) {
        let found = (!self.packages.is_empty())
            .then(|| format!("{} installed and imported", counted(self.packages.len(), "package")));
        let parts: Vec<String> = found.into_iter().chain(self.needs_permission.then(|| HOW_TO_ALLOW.into())).collect();
        if !parts.is_empty() {
            say!(text, "libraries: {}", parts.join("; "));
        }
        for Damaged { package, problems } in self.damaged.iter().take(MOST_DAMAGED) {
            say!(text, "damaged library {package}, whose declarations may be lacking: {}", some(problems, 2));
        }
        if let Some(rest) = self.damaged.get(MOST_DAMAGED..).filter(|rest| !rest.is_empty()) {
            say!(text, "also damaged: {}", some(rest.iter().map(|it| &it.package), MOST_DAMAGED));
        }
    }
}
