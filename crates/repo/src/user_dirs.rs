//! Rutter's folders among the user's own. None is made here.

use std::env;
use std::path::PathBuf;

use etcetera::base_strategy::{Apple, BaseStrategy, Windows, Xdg};

pub fn user_data_dir() -> Option<PathBuf> {
    Folder::Data.on(env::consts::OS)
}

pub fn user_config_dir() -> Option<PathBuf> {
    Folder::Config.on(env::consts::OS)
}

pub fn user_cache_dir() -> Option<PathBuf> {
    Folder::Cache.on(env::consts::OS)
}

#[derive(Clone, Copy)]
enum Folder {
    Data,
    Config,
    Cache,
}

impl Folder {
    /// Users' notes are in these, so each must stay where it is.
    fn on(self, system: &str) -> Option<PathBuf> {
        let (xdg, windows) = match self {
            Self::Data => ("XDG_DATA_HOME", "APPDATA"),
            Self::Config => ("XDG_CONFIG_HOME", "APPDATA"),
            Self::Cache => ("XDG_CACHE_HOME", "LOCALAPPDATA"),
        };
        let named_by = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        // XDG's variable counts on every system, and also for a user who has no home.
        let base = named_by(xdg).or_else(|| match (system, self) {
            ("windows", _) if named_by(windows).is_some() => Windows::new().ok().map(|it| self.by(&it)),
            ("macos", Self::Data | Self::Cache) => Apple::new().ok().map(|it| self.by(&it)),
            _ => Xdg::new().ok().map(|it| self.by(&it)),
        });
        Some(base?.join("rutter"))
    }

    fn by(self, strategy: &impl BaseStrategy) -> PathBuf {
        match self {
            Self::Data => strategy.data_dir(),
            Self::Config => strategy.config_dir(),
            Self::Cache => strategy.cache_dir(),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    /// The variables, the system, and the parents of the folders for data, settings and caches.
    const CASES: &[(&str, &str, [&str; 3])] = &[
        ("", "linux", ["/me/.local/share", "/me/.config", "/me/.cache"]),
        ("", "macos", ["/me/Library/Application Support", "/me/.config", "/me/Library/Caches"]),
        ("", "windows", ["/me/.local/share", "/me/.config", "/me/.cache"]),
        ("APPDATA=/r LOCALAPPDATA=/l", "windows", ["/r", "/r", "/l"]),
        ("APPDATA=/r XDG_DATA_HOME=relative XDG_CACHE_HOME=/c", "linux", ["/me/.local/share", "/me/.config", "/c"]),
        ("XDG_DATA_HOME=/d XDG_CONFIG_HOME=/s XDG_CACHE_HOME=/c", "macos", ["/d", "/s", "/c"]),
        ("XDG_DATA_HOME=/d APPDATA=/r LOCALAPPDATA=/l", "windows", ["/d", "/r", "/l"]),
    ];

    /// Each case runs in a process of its own, since all threads share the environment.
    #[test]
    fn the_folders_stay_where_they_are_on_every_system() {
        if let Ok(case) = env::var("CASE_OF_USER_DIRS") {
            let (_, system, expected) = CASES[case.parse::<usize>().unwrap()];
            let found = [Folder::Data, Folder::Config, Folder::Cache].map(|folder| folder.on(system).unwrap());
            return assert_eq!(found, expected.map(|parent| PathBuf::from(parent).join("rutter")));
        }
        for (index, (variables, ..)) in CASES.iter().enumerate() {
            let mut test = Command::new(env::current_exe().unwrap());
            test.arg("the_folders_stay_where_they_are").env_clear().env("HOME", "/me");
            test.env("CASE_OF_USER_DIRS", index.to_string())
                .envs(variables.split(' ').filter_map(|it| it.split_once('=')));
            let report = String::from_utf8(test.output().unwrap().stdout).unwrap();
            assert!(report.contains("ok. 1 passed"), "case {index}: {report}");
        }
    }
}
