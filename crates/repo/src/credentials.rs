//! The files and folders that exist to hold credentials, known by their names.

/// Folders that hold nothing else, wherever they are.
const FOLDERS: &[&str] = &[".aws", ".azure", ".gnupg", ".kube", ".password-store", ".ssh"];

/// In the home folder these hold logins. A project may keep its own settings under the same names.
#[rustfmt::skip]
pub(crate) const HOME_FOLDERS: &[&str] = &[
    ".config/gcloud", ".config/gh", ".config/op", ".local/share/keyrings", ".mozilla", ".oci", ".pki", ".terraform.d",
    "Library/Keychains",
];

#[rustfmt::skip]
const NAMES: &[&str] = &[
    ".dockercfg", ".git-credentials", ".htpasswd", ".netrc", ".npmrc", ".pgpass", ".pypirc", ".vault-token",
    "_netrc", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "id_rsa", "kubeconfig",
];

const EXTENSIONS: &[&str] = &["jks", "kdbx", "key", "keystore", "p12", "p8", "pem", "pfx", "ppk", "tfstate"];

/// Files of variables beside `.env`, without their leading dot.
const VARIABLES: &[&str] = &["envrc", "flaskenv", "renviron", "secrets"];

/// `.env.example` documents the variables, and holds no values.
const SAMPLES: &[&str] = &["example", "sample", "template"];
/// The same, but only at the very end: `schema-registry.env` is no schema.
const SAMPLE_ENDINGS: &[&str] = &["dist", "schema"];

/// What follows `app.env.` in a file of variables, and not in code such as `app.env.ts`.
#[rustfmt::skip]
const STAGES: &[&str] = &[
    "backup", "bak", "ci", "dev", "development", "local", "old", "orig", "prod", "production", "secret", "stage", "staging",
    "test", "txt",
];

pub(crate) fn is_folder(name: &str) -> bool {
    is_among(FOLDERS, name)
}

pub(crate) fn is_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    is_of_variables(&name.to_ascii_lowercase())
        || is_among(NAMES, name)
        || is_among(EXTENSIONS, extension)
        || name.ends_with(".tfstate.backup")
}

fn is_of_variables(name: &str) -> bool {
    // This is asked of every file in a project.
    if !["env", ".vars", ".secrets"].iter().any(|part| name.contains(part)) {
        return false;
    }
    // An editor's copy holds the same.
    let parts: Vec<&str> = name.trim_end_matches('~').split('.').collect();
    let are_stages = |parts: &[&str]| parts.iter().all(|part| STAGES.contains(part));
    let is_named = match parts[..] {
        [_, .., "env"] | ["", "dev", "vars", ..] | ["env", "list"] => true,
        ["", first, ..] if first.split(['-', '_']).next() == Some("env") => true,
        ["", first, ref rest @ ..] if VARIABLES.contains(&first) => are_stages(rest),
        _ => parts
            .iter()
            .position(|&part| part == "env")
            .is_some_and(|at| parts.len() > 1 && are_stages(&parts[at + 1..])),
    };
    // In `sample-app.env` the word names the application.
    let last_word = |part: &&str| part.rsplit(['-', '_']).next().is_some_and(|word| SAMPLES.contains(&word));
    let ending = name.rsplit(['.', '-', '_']).next().unwrap_or(name);
    is_named && !parts.iter().any(last_word) && !SAMPLE_ENDINGS.contains(&ending)
}

impl crate::RepoPath {
    /// Whether this is a key file or the like, going by its name alone: it need not exist.
    pub fn holds_credentials(&self) -> bool {
        is_file(self.name()) || self.as_str().split('/').any(is_folder)
    }
}

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_files_are_known_and_their_samples_and_namesakes_are_not() {
        for name in [".env", ".env.local", ".ENV.production", "prod.env", "tls.key", "a.PEM", "id_rsa", ".netrc"] {
            assert!(is_file(name), "{name}");
        }
        for name in [".env.example", "sample.env", "env.py", "key.rs", "id_rsa.pub", ".environment.md", "env", "é.é"]
        {
            assert!(!is_file(name), "{name}");
        }
    }
}
