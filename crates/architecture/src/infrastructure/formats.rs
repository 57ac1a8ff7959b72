//! What each kind of file declares.

use rutter_model::FileId;

use super::yaml::{self, Yaml};
use super::{Declared, Labels, Resource, Selector};
use crate::{join_paths, split_path};

const COMPOSE_SERVICE: &str = "ComposeService";

/// Where a Kubernetes resource names another, the other's kind, and the relation.
const NAMED_IN_KUBERNETES: &[(&str, &str, &str)] = &[
    ("configMapRef.name", "ConfigMap", "reads"),
    ("configMapKeyRef.name", "ConfigMap", "reads"),
    ("configMap.name", "ConfigMap", "reads"),
    ("secretRef.name", "Secret", "reads"),
    ("secretKeyRef.name", "Secret", "reads"),
    ("secretName", "Secret", "reads"),
    ("claimName", "PersistentVolumeClaim", "mounts"),
    ("serviceAccountName", "ServiceAccount", "runs as"),
    ("service.name", "Service", "routes to"),
    ("serviceName", "Service", "routes to"),
];

fn is_dockerfile(path: &str) -> bool {
    let name = split_path(path).1.to_lowercase();
    let is_named =
        |word: &str| name == word || name.starts_with(&format!("{word}.")) || name.ends_with(&format!(".{word}"));
    (is_named("dockerfile") || is_named("containerfile")) && !name.ends_with(".dockerignore")
}

pub(super) fn may_declare(path: &str) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml") || is_dockerfile(path)
}

/// Also whether the file could be read to its end.
pub(super) fn declarations(file: FileId, path: &str, text: &str) -> (Vec<Declared>, bool) {
    let (origin, name) = (Origin { file, folder: split_path(path).0 }, split_path(path).1);
    if is_dockerfile(path) {
        return (Vec::from_iter(origin.dockerfile(path, text)), true);
    }
    let (is_compose, is_kustomization) = (name.contains("compose"), name.starts_with("kustomization."));
    if !(is_compose || is_kustomization || text.contains("apiVersion") && text.contains("kind")) {
        return (Vec::new(), true);
    }
    let (documents, is_whole) = yaml::documents(text);
    let of_document = |document: &Yaml| match document.get("services") {
        _ if is_kustomization => vec![origin.kustomization(document)],
        Some(services) if is_compose => services.entries().map(|(name, it)| origin.service(name, it)).collect(),
        _ => Vec::from_iter(origin.kubernetes(document)),
    };
    (documents.iter().flat_map(|document| of_document(document)).collect(), is_whole)
}

struct Origin<'a> {
    file: FileId,
    folder: &'a str,
}

impl Origin<'_> {
    fn declare(&self, kind: &str, name: &str, line: u32, images: &[&str]) -> Declared {
        let [kind, name] = [kind, name].map(|text| rutter_secrets::mask(text).into_owned());
        let mut images: Vec<String> = images.iter().map(|image| rutter_secrets::mask(image).into_owned()).collect();
        images.dedup();
        let resource = Resource { kind, name, file: self.file, line, images };
        Declared { resource, namespace: None, labels: Labels::new(), wants: Vec::new() }
    }

    fn path(&self, relative: &str) -> Selector {
        Selector::Path(join_paths(self.folder, relative))
    }

    fn dockerfile(&self, path: &str, text: &str) -> Option<Declared> {
        let (mut images, mut stages, mut wants, mut first) = (Vec::new(), Vec::new(), Vec::new(), None);
        let instructions = instructions(text);
        for (number, line) in &instructions {
            let words: Vec<&str> = line.split_whitespace().filter(|word| !word.starts_with("--")).collect();
            match (words.first().map(|word| word.to_uppercase()).as_deref(), &words[..]) {
                (Some("FROM"), [_, image, rest @ ..])
                    if rest.first().is_none_or(|it| it.eq_ignore_ascii_case("as")) =>
                {
                    images.extend((!stages.contains(image)).then_some(*image));
                    stages.extend(rest.get(1).copied());
                    first.get_or_insert(*number);
                }
                (Some("COPY" | "ADD"), [_, sources @ .., _]) if !line.contains("--from") => {
                    wants.extend(sources.iter().map(|it| ("copies", self.path(it.trim_matches(['[', '"', ','])))));
                }
                _ => {}
            }
        }
        Some(Declared { wants, ..self.declare("Dockerfile", path, first?, &images) })
    }

    fn service(&self, name: &Yaml, service: &Yaml) -> Declared {
        let listed = |key: &str| service.get(key).map(Yaml::items).unwrap_or_default().into_iter();
        let named =
            |other: &str| Selector::Named(COMPOSE_SERVICE.into(), other.split(':').next().unwrap_or(other).into());
        let needed = listed("depends_on").chain(listed("links")).map(|other| ("depends on", named(&other.text)));
        let settings = listed("env_file").map(|it| ("reads", self.path(it.text_at("path").unwrap_or(&it.text))));
        let build = service.get("build").map(|build| {
            let context = build.text_at("context").unwrap_or(&build.text);
            ("builds", self.path(&format!("{context}/{}", build.text_at("dockerfile").unwrap_or("Dockerfile"))))
        });
        let wants = build.into_iter().chain(needed).chain(settings).collect();
        Declared { wants, ..self.declare(COMPOSE_SERVICE, &name.text, name.line, service.text_at("image").as_slice()) }
    }

    fn kustomization(&self, document: &Yaml) -> Declared {
        let listed = |(keys, relation): (&'static [&str], &'static str)| {
            let items = keys.iter().filter_map(|key| document.get(key)).flat_map(Yaml::items);
            let paths = items.filter_map(|item| item.text_at("path").or(Some(&*item.text).filter(|it| !it.is_empty())));
            paths.map(|path| (relation, self.path(path))).collect::<Vec<_>>()
        };
        let lists = [
            (&["resources", "bases", "components"][..], "includes"),
            (&["patches", "patchesStrategicMerge"], "patches"),
        ];
        let name = if self.folder.is_empty() { "." } else { self.folder };
        Declared {
            wants: lists.into_iter().flat_map(listed).collect(),
            ..self.declare("Kustomization", name, document.line, &[])
        }
    }

    fn kubernetes(&self, document: &Yaml) -> Option<Declared> {
        document.text_at("apiVersion")?;
        let (kind, name) = (document.text_at("kind")?, document.text_at("metadata.name")?);
        let labels = |path: &str| {
            let entries = document.get(path).into_iter().flat_map(Yaml::entries);
            entries.map(|(key, value)| (key.text.clone(), value.text.clone())).collect::<Labels>()
        };
        let in_spec = |path: &str| document.get("spec").map(|spec| spec.everywhere(path)).unwrap_or_default();
        let mut wants = Vec::new();
        for &(path, kind, relation) in NAMED_IN_KUBERNETES {
            wants.extend(in_spec(path).into_iter().map(|name| (relation, Selector::Named(kind.into(), name.into()))));
        }
        for (path, relation) in [("spec.scaleTargetRef", "scales"), ("roleRef", "grants")] {
            let target = document.get(path).and_then(|it| it.text_at("kind").zip(it.text_at("name")));
            wants.extend(target.map(|(kind, name)| (relation, Selector::Named(kind.into(), name.into()))));
        }
        let selector = Some(labels("spec.selector")).filter(|selector| kind == "Service" && !selector.is_empty());
        wants.extend(selector.map(|selector| ("selects", Selector::Labelled(selector))));
        Some(Declared {
            namespace: document.text_at("metadata.namespace").map(str::to_owned),
            labels: labels(if kind == "Pod" { "metadata.labels" } else { "spec.template.metadata.labels" }),
            wants,
            ..self.declare(kind, name, document.line, &in_spec("image"))
        })
    }
}

/// A Dockerfile's instructions, each on one line and with the number of its first.
fn instructions(text: &str) -> Vec<(u32, String)> {
    // On Windows a backslash ends a folder's name, so the file may choose a backtick.
    let is_directive = |line: &str| line.replace(' ', "").eq_ignore_ascii_case("#escape=`");
    let escape = if text.lines().take_while(|line| line.starts_with('#')).any(is_directive) { '`' } else { '\\' };
    let (mut found, mut goes_on) = (Vec::<(u32, String)>::new(), false);
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
        if line.is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let own = line.strip_suffix(escape).unwrap_or(line);
        match found.last_mut().filter(|_| goes_on) {
            Some((_, instruction)) => instruction.push_str(own),
            None => found.push((number, own.into())),
        }
        goes_on = own != line;
    }
    found
}
