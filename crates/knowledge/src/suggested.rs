//! Clusters as suggested hubs: Markdown in the cache folder, which people may move into the project and edit.

use std::path::Path;
use std::{fs, io};

use rutter_graph::View;
use rutter_repo::Places;

use crate::Hub;

const FOLDERS: [&str; 2] = ["hubs", "hubs/suggested"];

/// A cluster of files. No text of it may hold a line break.
pub struct Suggestion {
    pub id: String,
    pub label: String,
    pub files: Vec<String>,
}

/// A checkout can bring links with it, and none is followed.
fn is_real_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.is_dir())
}

/// Replaces the suggestions by one for each cluster.
pub fn suggest_hubs(places: &Places, clusters: impl IntoIterator<Item = Suggestion>) -> io::Result<()> {
    let cache = places.cache_dir()?;
    let [hubs, suggested] = FOLDERS.map(|folder| cache.join(folder));
    if !is_real_folder(&hubs) {
        fs::create_dir(&hubs)?;
    }
    if is_real_folder(&suggested) {
        fs::remove_dir_all(&suggested)?;
    }
    fs::create_dir(&suggested)?;
    for cluster in clusters {
        let words = cluster.label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(48).collect();
        let links: String = cluster.files.iter().map(|path| format!("- [[{path}]]\n")).collect();
        let text = format!(
            "# {} {}\n\nSuggested by Rutter, and replaced when it clusters again. To keep this hub, move it into the \
             project.\n\n{links}",
            cluster.id, cluster.label,
        );
        fs::write(suggested.join(format!("{}-{slug}.md", cluster.id)), text)?;
    }
    Ok(())
}

/// The suggestions that were last saved, without the files that have gone since.
#[expect(clippy::disallowed_methods, reason = "these are Rutter's own files")]
pub fn suggested_hubs(places: &Places, view: &View) -> Vec<Hub> {
    let Some(cache) = places.cache_path() else { return Vec::new() };
    let [hubs, suggested] = FOLDERS.map(|folder| cache.join(folder));
    if !is_real_folder(&hubs) || !is_real_folder(&suggested) {
        return Vec::new();
    }
    let entries = fs::read_dir(suggested).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|found| found.is_file()));
    let hub = |text: String| {
        let name = text.lines().next()?.strip_prefix("# ")?;
        let paths = text.lines().filter_map(|line| line.strip_prefix("- [[")?.strip_suffix("]]"));
        let members: Vec<_> = paths.filter_map(|path| view.file(path)).collect();
        (!members.is_empty()).then(|| Hub::suggested(name.to_owned(), members))
    };
    let mut hubs: Vec<Hub> = files.filter_map(|entry| hub(fs::read_to_string(entry.path()).ok()?)).collect();
    hubs.sort_by_cached_key(|hub| {
        Vec::from_iter(hub.name.split([' ', '.']).map_while(|part| part.parse::<u32>().ok()))
    });
    hubs
}
