//! Paths as a shell's user means them: from the folder that the shell is in.

use rutter_repo::{RepoPath, Root};
use serde_json::Value;

use crate::{Declaration, Object, Workspace};

/// The arguments that are paths or globs, which need not exist.
const PATHS: &[&str] = &["path", "paths", "file", "destination"];
/// Those that may start with a path, as `cart.py:12` does, and may as well be a name.
const PLACES: &[&str] = &["symbol", "to", "anchors", "target", "caller", "callee"];

impl Workspace {
    /// Rewrites the paths among a command's arguments to be from the root. One that exists only from the root stays.
    pub fn read_paths_from_shell(&self, tool: &Declaration, arguments: &mut Object) {
        let (Ok(projects), Ok(folder)) = (self.projects(None), std::env::current_dir()) else { return };
        let shell = projects.iter().find_map(|project| {
            Some(Shell { root: project.root(), folder: project.root().relative(folder.to_str()?).ok()? })
        });
        let Some(shell) = shell.filter(|shell| !shell.folder.is_root()) else { return };
        shell.rewrite_fields(arguments, tool.input_schema());
        if let Some(Value::String(query)) = arguments.get_mut("query").filter(|_| tool.spec.paths_in_query) {
            *query = shell.place(query).unwrap_or_else(|| {
                let place = |word: &str| shell.place(word).filter(|_| word.contains(['.', '/']));
                query.split(' ').map(|word| place(word).unwrap_or(word.into())).collect::<Vec<_>>().join(" ")
            });
        }
    }
}

struct Shell<'a> {
    root: &'a Root,
    folder: RepoPath,
}

impl Shell<'_> {
    fn rewrite_fields(&self, fields: &mut Object, schema: &Object) {
        for (name, value) in fields {
            let property = schema.get("properties").and_then(|all| all.get(name)?.as_object());
            if let Some(property) = property.filter(|property| !property.contains_key("enum")) {
                self.rewrite(name, value, property);
            }
        }
    }

    fn rewrite(&self, name: &str, value: &mut Value, schema: &Object) {
        let inner = schema.get("items").and_then(Value::as_object).unwrap_or(schema);
        if schema.get("type").is_some_and(|kind| kind != "string")
            && let Some(parsed @ (Value::Array(_) | Value::Object(_))) = value.as_str().and_then(|it| it.parse().ok())
        {
            *value = parsed;
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.rewrite(name, item, inner)),
            Value::Object(fields) => self.rewrite_fields(fields, inner),
            Value::String(text) if PATHS.contains(&name) => *text = self.path(text).unwrap_or(text.clone()),
            Value::String(text) if PLACES.contains(&name) => *text = self.place(text).unwrap_or(text.clone()),
            _ => {}
        }
    }

    /// None if it stays as it is.
    fn path(&self, typed: &str) -> Option<String> {
        // An exclusion with no folder in it holds at any depth.
        if let Some(excluded) = typed.strip_prefix('!') {
            return Some(format!("!{}", self.path(excluded).filter(|_| excluded.contains('/'))?));
        }
        let (here, from_root) = (self.joined(typed)?, RepoPath::new(typed).ok());
        let is_explicit = [".", ".."].contains(&typed.split('/').next()?);
        if !is_explicit && from_root.is_some_and(|path| self.missing_parts(&path) < self.missing_parts(&here)) {
            return None;
        }
        let is_floating = !typed.contains('/') && typed.contains(['*', '?', '{']);
        Some(if is_floating { format!("{}/**/{typed}", self.folder) } else { here.to_string() })
    }

    /// Only a file, or what is written like a folder, is taken for a path: `cart` may be a function.
    fn place(&self, typed: &str) -> Option<String> {
        let (path, rest) = typed.split_at(typed.find([':', '#']).unwrap_or(typed.len()));
        let here = self.joined(path).filter(|here| !path.is_empty() && self.root.stamp(here).is_some())?;
        (!self.root.is_folder(&here) || path.contains(['/', '.'])).then(|| format!("{here}{rest}"))
    }

    fn joined(&self, typed: &str) -> Option<RepoPath> {
        let is_relative = !typed.trim().is_empty() && std::path::Path::new(typed).is_relative();
        is_relative.then(|| self.root.relative(&format!("{}/{typed}", self.folder)).ok())?
    }

    /// How many of the last parts of `path` are neither on the disk nor in the last commit.
    fn missing_parts(&self, path: &RepoPath) -> usize {
        let was_committed = |path: &RepoPath| {
            let history = self.root.history().ok()?;
            history.file_at(&history.head()?, path.as_str())
        };
        let is_missing = |path: &RepoPath| self.root.stamp(path).is_none() && was_committed(path).is_none();
        std::iter::successors(Some(path.clone()), RepoPath::parent).take_while(is_missing).count()
    }
}
