//! Settings: the environment, over the user's file, over the defaults.

mod guard;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rutter_repo::{Reason, RepoPath, Root, Stamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::guard::{Limits, Seconds, Secrets};
use crate::guard::grants::Grants;
use crate::{Error, Result};

pub(crate) const FILE_NAME: &str = "rutter.toml";

/// All that a project's own file may set, since it comes with a checkout.
const PROJECT_KEYS: &[&str] = &["ignore", "include", "extensions"];

/// What it may also set once `rutter allow` has approved it.
const APPROVED_KEYS: &[&str] = &["roots", "secrets"];

const PATH_KEYS: &[(&str, &str)] = &[("storage", "data_dir"), ("storage", "sqlite_file"), ("review", "profiles")];

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Folders that a call may name as its root.
    pub roots: Vec<PathBuf>,
    pub index: IndexSettings,
    pub storage: Storage,
    pub review: Review,
    pub embedding: Embedding,
    pub secrets: Secrets,
    pub limits: Limits,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct IndexSettings {
    pub enabled: bool,
    pub ignore: Vec<String>,
    pub include: Vec<String>,
    /// From an extension, without its dot, to a language's name.
    pub extensions: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Storage {
    pub data_dir: Option<PathBuf>,
    pub sqlite_file: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Review {
    pub profiles: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Embedding {
    pub provider: Provider,
    pub model: Option<String>,
    pub batch_size: Option<std::num::NonZeroUsize>,
    pub lazy: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    #[default]
    Local,
    Ollama,
    OpenAi,
    None,
}

impl Default for IndexSettings {
    fn default() -> Self {
        Self { enabled: true, ignore: Vec::new(), include: Vec::new(), extensions: BTreeMap::new() }
    }
}

impl Default for Embedding {
    fn default() -> Self {
        Self { provider: Provider::default(), model: None, batch_size: None, lazy: true }
    }
}

impl Settings {
    #[expect(clippy::disallowed_methods, reason = "the user's own file lies in no root")]
    pub(crate) fn load() -> Result<Self> {
        let mut settings = Self::default();
        if let Some(path) = user_file() {
            let unreadable = |error| Error::failed(format!("cannot read the settings in {}: {error}", path.display()));
            let layer = parse(&path, std::fs::read(&path).map_err(unreadable)?)?;
            settings = settings.with(layer, &path.display().to_string())?;
        }
        settings.with_environment()
    }

    pub(crate) fn for_project(&self, root: &Root) -> Result<Self> {
        let path = root.path().join(FILE_NAME);
        let bytes = match root.read_bytes(&RepoPath::new(FILE_NAME)?) {
            Ok((bytes, _)) if user_file().as_ref() != Some(&path) => bytes,
            Ok(_) | Err(Reason::Missing) => return Ok(self.clone()),
            Err(reason) => return Err(Error::failed(format!("{} is {reason}; mend or remove it", path.display()))),
        };
        let is_approved = Grants::load().is_ok_and(|grants| grants.approves(&path, &bytes));
        let mut layer = parse(&path, bytes)?;
        if variable("RUTTER_ALLOW_PROJECT_CONFIG").and_then(|value| switch(&value)) != Some(true) {
            let mut index = layer["index"].as_object().cloned().unwrap_or_default();
            index.retain(|key, _| PROJECT_KEYS.contains(&key.as_str()));
            // Even a key that will not count must be a real one.
            Self::default().with(layer.clone(), &path.display().to_string())?;
            let mut allowed = if layer.get("index").is_some() { json!({"index": index}) } else { json!({}) };
            let mut approved = json!({});
            for key in APPROVED_KEYS {
                match layer.as_object_mut().and_then(|layer| layer.remove(*key)) {
                    Some(value) if is_approved => approved[key] = value,
                    Some(_) => log::warn!("`{key}` will count once you approve it: rutter allow {}", path.display()),
                    None => {}
                }
            }
            if allowed != layer {
                let keys = PROJECT_KEYS.join(", index.");
                log::warn!("{}: only index.{keys} count here, unless RUTTER_ALLOW_PROJECT_CONFIG=1", path.display());
            }
            overlay(&mut allowed, approved);
            layer = allowed;
        }
        self.with(layer, &path.display().to_string())?.with_environment()
    }

    fn with_environment(mut self) -> Result<Self> {
        type Layer = fn(String, &Settings) -> Value;
        fn model_for(provider: Provider, model: String, settings: &Settings) -> Value {
            if settings.embedding.provider == provider { json!({"embedding": {"model": model}}) } else { json!({}) }
        }
        let variables: [(&str, Layer); 7] = [
            (
                "RUTTER_CODE_INDEX",
                |text, _| json!({"index": {"enabled": switch(&text).map_or(json!(text), Value::from)}}),
            ),
            ("RUTTER_DATA_DIR", |path, _| json!({"storage": {"data_dir": path}})),
            ("RUTTER_REVIEW_PROFILES", |path, _| json!({"review": {"profiles": path}})),
            ("RUTTER_EMBED_PROVIDER", |name, _| json!({"embedding": {"provider": name.to_lowercase()}})),
            ("OLLAMA_EMBED_MODEL", |model, settings| model_for(Provider::Ollama, model, settings)),
            ("OPENAI_EMBED_MODEL", |model, settings| model_for(Provider::OpenAi, model, settings)),
            (
                "RUTTER_EMBED_BATCH_SIZE",
                |text, _| json!({"embedding": {"batch_size": text.parse::<u64>().map_or(json!(text), Value::from)}}),
            ),
        ];
        for (name, layer) in variables {
            if let Some(value) = variable(name) {
                let mut layer = layer(value, &self);
                anchor_paths(&mut layer, &env::current_dir().unwrap_or_default());
                self = self.with(layer, name)?;
            }
        }
        Ok(self)
    }

    fn with(&self, layer: Value, source: &str) -> Result<Self> {
        let mut all = serde_json::to_value(self)?;
        overlay(&mut all, layer);
        let mut settings: Self = serde_path_to_error::deserialize(all)
            .map_err(|error| Error::failed(format!("{source}: `{}`: {}", error.path(), error.inner())))?;
        for (extension, language) in std::mem::take(&mut settings.index.extensions) {
            let language = language.to_lowercase();
            if rutter_syntax::language_named(&language).is_none() {
                let problem = format!("no language {language:?}; `rutter languages` lists them");
                return Err(Error::failed(format!("{source}: `index.extensions.{extension}`: {problem}")));
            }
            settings.index.extensions.insert(extension.trim_start_matches(['*', '.']).into(), language);
        }
        settings.secrets.globs().map_err(|error| Error::failed(format!("{source}: `secrets.allow_paths`: {error}")))?;
        Ok(settings)
    }
}

/// What one file sets, over the defaults.
pub(crate) fn in_file(path: &Path, bytes: Vec<u8>) -> Result<Settings> {
    Settings::default().with(parse(path, bytes)?, &path.display().to_string())
}

/// The files that a project's settings come from, the weakest first.
pub fn files(root: &Root) -> impl Iterator<Item = PathBuf> {
    let (users, projects) = (user_file(), root.path().join(FILE_NAME));
    let is_another = projects.is_file() && users.as_ref() != Some(&projects);
    users.into_iter().chain(is_another.then_some(projects))
}

/// Of a project's own file, and of the list that may approve it.
pub(crate) type Version = Option<(Stamp, Option<(u64, SystemTime)>)>;

pub(crate) fn project_stamp(root: &Root) -> Version {
    Some((root.stamp(&RepoPath::new(FILE_NAME).ok()?)?, Grants::version()))
}

fn user_file() -> Option<PathBuf> {
    path_in("RUTTER_CONFIG").or_else(|| user_files().find(|path| path.is_file()))
}

/// Each place where the user's file is sought, in order.
pub fn user_files() -> impl Iterator<Item = PathBuf> {
    let beside_binary = env::current_exe().ok().and_then(|binary| Some(binary.parent()?.to_owned()));
    let data_dir = path_in("RUTTER_DATA_DIR").or_else(rutter_repo::user_data_dir);
    let folders = [data_dir, rutter_repo::user_config_dir(), beside_binary].into_iter().flatten();
    path_in("RUTTER_CONFIG").into_iter().chain(folders.map(|folder| folder.join(FILE_NAME)))
}

fn path_in(name: &str) -> Option<PathBuf> {
    std::path::absolute(expand_home(variable(name)?.as_ref())).ok()
}

fn parse(path: &Path, bytes: Vec<u8>) -> Result<Value> {
    let invalid = |problem: String| Error::failed(format!("{}: {}", path.display(), problem.trim_end()));
    let text = rutter_repo::decode(bytes).map_err(|reason| invalid(format!("it is {reason}")))?;
    let mut layer = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))?
    } else {
        toml::from_str(&text).map_err(|error| invalid(error.to_string()))?
    };
    anchor_paths(&mut layer, path.parent().unwrap_or(path));
    Ok(layer)
}

fn anchor_paths(layer: &mut Value, folder: &Path) {
    let anchor = |value: &mut Value| {
        if let Value::String(path) = value {
            *path = folder.join(expand_home(path.as_ref())).to_string_lossy().into_owned();
        }
    };
    for (table, key) in PATH_KEYS {
        layer.get_mut(table).and_then(|table| table.get_mut(key)).into_iter().for_each(anchor);
    }
    layer.get_mut("roots").and_then(Value::as_array_mut).into_iter().flatten().for_each(anchor);
}

/// Tables merge, lists add up, and anything else is replaced.
fn overlay(base: &mut Value, layer: Value) {
    match (base, layer) {
        (Value::Object(base), Value::Object(layer)) => {
            layer.into_iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(base), Value::Array(layer)) => base.extend(layer),
        (base, layer) => *base = layer,
    }
}

/// Hosts write an empty string for a variable that the user left unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn switch(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "1" | "on" | "true" | "yes" => Some(true),
        "0" | "off" | "false" | "no" => Some(false),
        _ => None,
    }
}

/// Hosts start a server with no shell, so nothing else expands a `~`.
pub(crate) fn expand_home(path: &Path) -> PathBuf {
    path.strip_prefix("~").ok().and_then(|inner| Some(env::home_dir()?.join(inner))).unwrap_or_else(|| path.into())
}
