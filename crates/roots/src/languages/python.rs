//! Python's many manifests, and what is installed as editable.

use rutter_repo::{RepoPath, Root, path_of_uri};
use toml::{Table, Value};

use crate::manifest::{Declared, Ecosystem, Requirement, matches, repository_name};

pub(super) static PIP: Ecosystem = Ecosystem {
    names: &["python"],
    is_manifest: |folder, name| {
        ["pyproject.toml", "Pipfile", "setup.py", "setup.cfg", "environment.yml"].contains(&name)
            || (name.ends_with(".txt") || name.ends_with(".in"))
                && (name.contains("requirements") || folder.ends_with("requirements"))
    },
    read,
    spelling: |name| name.to_lowercase().replace(['_', '.'], "-"),
    installed,
    ..Ecosystem::PLAIN
};

fn read(folder: &str, name: &str, text: &str) -> Declared {
    match name {
        "pyproject.toml" | "Pipfile" => {
            let mut found = Vec::new();
            in_table(&text.parse().unwrap_or_default(), name == "Pipfile", &mut found);
            Declared::from_iter(found)
        }
        "setup.py" => {
            let lists = r#"(?i)(?:require|dep)\w*["']?\s*\+?[=:]\s*(?:\[((?:"[^"]*"|'[^']*'|[^\]])*)|\{([^}]*))"#;
            let lists = matches::<2>(lists, text).concat().join("\n");
            let strings = matches(r#"["']([^"'\n]+)["'](\s*:)?"#, &lists).into_iter();
            let mut declared: Declared =
                strings.filter(|[_, key]| key.is_empty()).filter_map(|[line, _]| requirement(line)).collect();
            declared.provides.extend(
                matches(r#"(?m)(?:^|[(,])\s*(?:name|NAME)\s*=\s*["']([^"']+)"#, text)
                    .first()
                    .map(|[name]| (*name).to_owned()),
            );
            declared
        }
        "setup.cfg" => {
            let lists = r"(?m)^(?:\w+_requires?\s*=(.*(?:\n[ \t].*)*)|\[options\.extras_require\]([^\[]*))";
            let lists = matches::<2>(lists, text).concat().join("\n");
            let names = matches(r"(?ms)^\[metadata\].*?^name\s*=\s*(\S+)", text).into_iter();
            Declared {
                provides: names.map(|[name]| name.to_owned()).collect(),
                ..lists.lines().filter_map(requirement).collect()
            }
        }
        "environment.yml" => text.lines().filter_map(|line| requirement(line.trim().strip_prefix("- ")?)).collect(),
        _ => {
            let mut declared: Declared = text.lines().filter_map(requirement).collect();
            // pip takes a path from where it runs, which is above such a folder.
            let ways = declared.requires.iter_mut().filter_map(|it| it.way.as_mut());
            ways.filter(|way| folder == "requirements" && way.starts_with('.'))
                .for_each(|way| way.insert_str(0, "../"));
            declared
        }
    }
}

/// Each tool has tables of its own, under much the same names.
fn in_table(table: &Table, is_pipfile: bool, found: &mut Vec<Requirement>) {
    let lines =
        |list: &Value| Vec::from_iter(list.as_array().into_iter().flatten().filter_map(|it| requirement(it.as_str()?)));
    for (key, value) in table {
        let lists = key.contains("dependenc") || key == "sources" || is_pipfile && key.ends_with("packages");
        match value {
            Value::Table(entries) if lists => {
                for (name, entry) in entries {
                    let named = || Requirement::named(name).or_at(entry.get("path").and_then(Value::as_str));
                    found.extend(if entry.get(0).is_some_and(Value::is_str) { lines(entry) } else { vec![named()] });
                }
            }
            Value::Table(inner) => in_table(inner, is_pipfile, found),
            list if lists => found.extend(lines(list)),
            _ => {}
        }
    }
}

/// One line as pip takes it.
fn requirement(line: &str) -> Option<Requirement> {
    let line = line.split(" #").next()?.trim();
    let line = ["--editable", "-e"].iter().find_map(|flag| line.strip_prefix(flag)).unwrap_or(line);
    let line = line.trim_start_matches([' ', '=']).split(';').next()?.trim();
    let word =
        |text: &'_ str| text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next().map(str::to_owned);
    let (name, place) = match line.split_once('@').filter(|(name, _)| !name.contains([':', '/'])) {
        Some((name, place)) => (word(name), place.trim()),
        None if line.starts_with(['.', '/']) || line.contains("://") || line.starts_with("file:") => {
            (word(line.split_once("#egg=").map_or_else(|| repository_name(line), |(_, egg)| egg)), line)
        }
        None => (word(line).filter(|name| name.starts_with(char::is_alphanumeric)), ""),
    };
    let place = place.split(['#', '[']).next()?;
    let way = match place.strip_prefix("file:") {
        Some(rest) if rest.starts_with("//") => path_of_uri(place).and_then(|path| path.to_str().map(str::to_owned)),
        Some(rest) => Some(rest.to_owned()),
        None => place.starts_with(['.', '/']).then(|| place.to_owned()),
    };
    Some(Requirement::named(&name?).or_at(way.as_deref()))
}

/// From the virtual environments in a folder.
fn installed(root: &Root, folder: &RepoPath) -> Vec<Requirement> {
    let inside =
        |folder: &RepoPath| Vec::from_iter(root.entries(folder).iter().filter_map(|it| folder.join(&it.0).ok()));
    let text = |path: Option<RepoPath>| Some(root.read(&path?).ok()?.text);
    let is_environment = |folder: &RepoPath| folder.join("pyvenv.cfg").is_ok_and(|it| root.stamp(&it).is_some());
    let mut places: Vec<String> = Vec::new();
    for environment in inside(folder).into_iter().filter(is_environment) {
        let libraries =
            environment.join("lib").iter().flat_map(inside).chain(environment.join("Lib")).collect::<Vec<_>>();
        for entry in libraries.iter().filter_map(|it| it.join("site-packages").ok()).flat_map(|it| inside(&it)) {
            if entry.name().ends_with(".pth") || entry.name().ends_with(".egg-link") {
                places.extend(text(Some(entry)).iter().flat_map(|text| text.lines()).map(str::to_owned));
            } else if entry.name().ends_with(".dist-info") {
                let origin = text(entry.join("direct_url.json").ok()).unwrap_or_default();
                let origin: serde_json::Value = serde_json::from_str(&origin).unwrap_or_default();
                places.extend(origin["url"].as_str().map(str::to_owned));
            }
        }
    }
    places.iter().filter_map(|place| Some(Requirement::at(path_of_uri(place.trim())?.to_str()?))).collect()
}
