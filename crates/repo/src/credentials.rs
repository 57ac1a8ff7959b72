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
    ".dockercfg", ".envrc", ".git-credentials", ".htpasswd", ".netrc", ".npmrc", ".pgpass", ".pypirc", ".vault-token",
    "_netrc", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "id_rsa", "kubeconfig",
];

const EXTENSIONS: &[&str] = &["jks", "kdbx", "key", "keystore", "p12", "p8", "pem", "pfx", "ppk", "tfstate"];

/// `.env.example` documents the variables, and holds no values.
const SAMPLES: &[&str] = &["dist", "example", "sample", "schema", "template"];

pub(crate) fn is_folder(name: &str) -> bool {
    is_among(FOLDERS, name)
}

pub(crate) fn is_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let starts_as_env = name.get(..5).is_some_and(|start| is_among(&[".env.", ".env-", ".env_"], start));
    if starts_as_env || extension.eq_ignore_ascii_case("env") {
        return !name.split(['.', '-', '_']).any(|word| is_among(SAMPLES, word));
    }
    is_among(NAMES, name) || is_among(EXTENSIONS, extension) || name.ends_with(".tfstate.backup")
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
