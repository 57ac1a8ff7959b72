//! The aliases that a bundler or a framework gives, which no `tsconfig.json` of a fresh clone has.

use rutter_model::{BindingFlags, CompoundKind, Expr, ExprId, Facts, Key, Name, ScopeId};

use super::files;
use crate::engine::Engine;
use crate::ty::{File, Meaning, Want};
use crate::{keys, paths};

const TOOLS: [&str; 8] = ["astro", "nuxt", "rsbuild", "rspack", "svelte", "vite", "vitest", "webpack"];

/// A real path is put together in fewer steps.
const MOST_PIECES: usize = 16;

fn configs_key(folder: &str) -> Key {
    keys::key("javascript bundler", &[folder])
}

fn automatic_key(name: &str) -> Key {
    keys::key("javascript automatic import", &[name])
}

/// `vite` for `vite.config.ts`.
fn tool(path: &str) -> Option<&str> {
    let (tool, rest) = paths::file_name(path).split_once('.')?;
    (TOOLS.contains(&tool) && rest.contains('.')).then_some(tool)
}

pub(super) fn publish(path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
    let folder = paths::folder(path);
    if tool(path).is_some() {
        keys.push(configs_key(folder));
    } else if matches!(paths::file_name(folder), "composables" | "utils") {
        let is_export = |flags: BindingFlags| flags.contains(BindingFlags::EXPORTED);
        let exports = facts.bindings().iter().filter(|row| row.scope == ScopeId::FILE && is_export(row.flags));
        keys.extend(exports.map(|row| automatic_key(automatic_name(path, facts.str(row.name)))));
    }
}

/// A default export goes by its file's name.
fn automatic_name<'s>(path: &'s str, export: &'s str) -> &'s str {
    if export == "default" { paths::without_extension(paths::file_name(path)) } else { export }
}

/// Those in the nearest folder that has any.
fn configs<'a>(engine: &mut Engine<'a>, from: File<'a>) -> &'a [File<'a>] {
    let mut each = paths::folders(from.path()).map(|folder| engine.providers(configs_key(folder)));
    each.find(|configs| !configs.is_empty()).unwrap_or_default()
}

pub(super) fn mapped<'a>(engine: &mut Engine<'a>, from: File<'a>, specifier: &str) -> Option<File<'a>> {
    configs(engine, from).iter().find_map(|&config| {
        let implied: &[(&str, &str)] = match tool(config.path()) {
            Some("svelte") => &[("$lib", "src/lib")],
            Some("nuxt") => {
                &[("~", "app"), ("@", "app"), ("~", ""), ("@", ""), ("~~", ""), ("@@", ""), ("#shared", "shared")]
            }
            _ => &[],
        };
        let mut aliases = written(engine, config);
        aliases.extend(implied.iter().map(|&(alias, target)| (alias, target.to_owned())));
        aliases.iter().find_map(|(alias, target)| {
            // To webpack, a last `$` means the name alone.
            let rest = match alias.strip_suffix('$').filter(|name| !name.is_empty()) {
                Some(name) => (specifier == name).then_some("")?,
                None => specifier.strip_prefix(alias.trim_end_matches(['/', '*']))?,
            };
            let path = format!("./{}{rest}", target.trim_matches(['/', '*']));
            let is_whole = rest.is_empty() || rest.starts_with('/');
            is_whole.then(|| files::relative(engine, paths::folder(config.path()), &path))?
        })
    })
}

/// `alias: { name: path }`, or `alias: [{ find, replacement }]`.
fn written<'a>(engine: &mut Engine<'a>, config: File<'a>) -> Vec<(&'a str, String)> {
    let entries = |map: ExprId| {
        let parts = config.parts(map, CompoundKind::Map).unwrap_or_default();
        let pairs = parts.iter().filter_map(|part| config.parts(part, CompoundKind::Entry));
        Vec::from_iter(pairs.filter_map(|pair| Some((config.string(pair.first()?)?, pair.get(1)?))))
    };
    let mut aliases = Vec::new();
    for row in engine.bindings_anywhere(config, Name::new("alias")) {
        aliases.extend(entries(row.value));
        for item in config.parts(row.value, CompoundKind::List).unwrap_or_default() {
            let fields = entries(item);
            let field = |name: &str| fields.iter().find(|field| field.0 == name).map(|field| field.1);
            aliases.extend(field("find").and_then(|find| config.string(find)).zip(field("replacement")));
        }
    }
    aliases.into_iter().filter_map(|(alias, target)| Some((alias, path_of(engine, config, target)?))).collect()
}

/// What `path.resolve(__dirname, "src")` and its like give, as seen from the configuration's folder.
fn path_of<'a>(engine: &mut Engine<'a>, config: File<'a>, value: ExprId) -> Option<String> {
    let (mut pieces, mut pending) = (Vec::new(), vec![value]);
    for _ in 0..MOST_PIECES {
        let Some(id) = pending.pop() else { return (!pieces.is_empty()).then(|| pieces.join("/")) };
        if let Some(text) = config.string(id) {
            pieces.push(text.trim_matches('/'));
            continue;
        }
        match (config.parts(id, CompoundKind::Joined), config.expr(id)) {
            (Some(parts), _) => pending.extend(parts.iter().rev()),
            (_, Expr::Call { args, .. } | Expr::New { args, .. }) => pending.extend(config.list(args).iter().rev()),
            (_, Expr::Name { name, .. } | Expr::Member { name, .. })
                if matches!(config.str(name), "__dirname" | "dirname" | "url") => {}
            (_, Expr::Member { base, name }) if config.str(name) == "pathname" => pending.push(base),
            (_, Expr::Name { name, .. }) => {
                let rows = engine.bindings_anywhere(config, config.name(name));
                pending.push(rows.iter().find(|row| row.scope == ScopeId::FILE)?.value);
            }
            _ => return None,
        }
    }
    None
}

/// Nuxt imports the exports of a few folders into each file: the server's own into the server's.
pub(super) fn automatic<'a>(
    engine: &mut Engine<'a>,
    from: File<'a>,
    name: Name<'a>,
    want: Want,
) -> Option<Meaning<'a>> {
    let exporters = Some(engine.providers(automatic_key(name.text))).filter(|files| !files.is_empty())?;
    let root = paths::folder(configs(engine, from).iter().find(|it| tool(it.path()) == Some("nuxt"))?.path());
    let folders: &[&str] = match from.path().starts_with(&paths::join(root, "server")?) {
        true => &["server/utils", "shared/utils"],
        false => &["composables", "utils", "app/composables", "app/utils", "shared/utils"],
    };
    let is_scanned = |file: &&File<'a>| {
        folders.iter().any(|folder| paths::join(root, folder).as_deref() == Some(paths::folder(file.path())))
    };
    let module = exporters.iter().find(is_scanned)?.top();
    engine.exported_member(module, name, want).or_else(|| engine.exported_member(module, Name::new("default"), want))
}
