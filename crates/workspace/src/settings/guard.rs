//! The settings that loosen masking and limits.

use std::time::Duration;

use globset::{Glob, GlobSet};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Secrets {
    pub allow_values: Vec<String>,
    /// Files, folders or globs, from the root.
    pub allow_paths: Vec<String>,
}

impl Secrets {
    pub(super) fn globs(&self) -> Result<GlobSet, globset::Error> {
        let mut globs = GlobSet::builder();
        for path in &self.allow_paths {
            let path = path.trim_start_matches("./").trim_matches('/');
            globs.add(Glob::new(path)?).add(Glob::new(&format!("{path}/**"))?);
        }
        globs.build()
    }

    pub fn allowed_paths(&self) -> impl Fn(&str) -> bool {
        let globs = self.globs().unwrap_or_default();
        move |path| globs.is_match(path)
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub files: usize,
    pub query_seconds: Seconds,
    pub lint_seconds: Seconds,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            files: 500_000,
            query_seconds: Seconds(Duration::from_secs(30)),
            lint_seconds: Seconds(Duration::from_secs(300)),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let duration = Duration::try_from_secs_f64(seconds).ok().filter(|duration| !duration.is_zero());
        duration.map(Self).ok_or("it must be a number of seconds above 0")
    }
}

impl From<Seconds> for f64 {
    fn from(seconds: Seconds) -> Self {
        seconds.0.as_secs_f64()
    }
}
