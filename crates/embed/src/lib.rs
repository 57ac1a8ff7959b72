//! Turns text into vectors, with a local model or a provider that the user chose.
//!
//! This crate must not know the graph or the store. It uses the network only in [`download_model`]
//! and for a remote [`Provider`] or [`Chat`], and masks secrets in whatever it sends.

mod http;
mod local;
#[cfg(test)]
mod mock;
mod remote;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use local::install::{DOWNLOAD_BYTES, copy_model, download_model};
pub use local::{MODEL_NAME, model_folder};
pub use remote::{Chat, Endpoint};

use crate::local::Local;
use crate::remote::{Api, Priority, Remote};

/// How long a provider that has failed is left alone, so that an outage does not slow every answer.
const REST: Duration = Duration::from_secs(30);

/// A message for the user, with the cause and the next step. It never holds a key.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Where vectors come from.
pub enum Provider {
    /// The model in this folder: see [`model_folder`].
    Local(PathBuf),
    Ollama(Endpoint),
    OpenAi(Endpoint),
}

/// A source of unit-length vectors. Making one costs nothing: the model loads on first use.
pub struct Embedder {
    id: String,
    backend: Backend,
    last_failure: Mutex<Option<(Instant, Error)>>,
}

enum Backend {
    Local(Box<Local>),
    Remote(Box<Remote>),
}

impl Embedder {
    pub fn new(provider: Provider) -> Self {
        let remote = |name, api, endpoint: Endpoint| {
            (format!("{name}:{}", endpoint.model), Backend::Remote(Box::new(Remote::new(api, endpoint))))
        };
        let (id, backend) = match provider {
            Provider::Local(folder) => (format!("local:{MODEL_NAME}"), Backend::Local(Box::new(Local::new(folder)))),
            Provider::Ollama(endpoint) => remote("ollama", Api::Ollama, endpoint),
            Provider::OpenAi(endpoint) => remote("openai", Api::OpenAi, endpoint),
        };
        Self { id, backend, last_failure: Mutex::new(None) }
    }

    /// `provider:model`. Vectors compare only with others of the same id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// False while the local model is not installed. It may become true at any time.
    pub fn is_available(&self) -> bool {
        match &self.backend {
            Backend::Local(local) => local.is_available(),
            Backend::Remote(_) => true,
        }
    }

    /// The address that texts are sent to, if they leave this process.
    pub fn address(&self) -> Option<String> {
        match &self.backend {
            Backend::Local(_) => None,
            Backend::Remote(remote) => Some(remote.address()),
        }
    }

    /// How many texts are worth passing in one call. More are split up.
    pub fn batch_size(&self) -> usize {
        match &self.backend {
            Backend::Local(_) => 8,
            Backend::Remote(remote) => remote.batch_size(),
        }
    }

    /// One vector for each text, in order, for work that nobody waits on: rate limits are waited out.
    /// That of a text which the provider refuses, while it takes others, is empty.
    ///
    /// The local model uses one core, at the caller's priority. Call from several threads to use more.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        self.embed_while(texts, &|| true)
    }

    /// Like [`Self::embed`], but a wait ends in an error once the vectors are no longer wanted.
    pub fn embed_while(&self, texts: &[&str], is_wanted: &dyn Fn() -> bool) -> Result<Vec<Vec<f32>>, Error> {
        self.run(texts, Priority::Background(is_wanted))
    }

    /// Like [`Self::embed`] while an answer waits: gives up soon, and at once for a while after a failure.
    pub fn embed_promptly(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        if let Some((_, error)) = self.last_failure().as_ref().filter(|(when, _)| when.elapsed() < REST) {
            return Err(error.clone());
        }
        self.run(texts, Priority::Interactive)
    }

    pub fn embed_query(&self, query: &str) -> Result<Vec<f32>, Error> {
        let vector = self.embed_promptly(&[query])?.pop().filter(|vector| !vector.is_empty());
        vector.ok_or_else(|| Error(format!("{} refuses this question. Put it in other words", self.id)))
    }

    fn run(&self, texts: &[&str], priority: Priority<'_>) -> Result<Vec<Vec<f32>>, Error> {
        let mut vectors = match &self.backend {
            Backend::Local(local) => local.embed(texts),
            Backend::Remote(remote) => {
                let result = remote.embed(texts, priority);
                *self.last_failure() = result.as_ref().err().map(|error| (Instant::now(), error.clone()));
                result
            }
        }?;
        for vector in &mut vectors {
            let length = similarity(vector, vector).sqrt().max(f32::MIN_POSITIVE);
            vector.iter_mut().for_each(|value| *value /= length);
        }
        Ok(vectors)
    }

    fn last_failure(&self) -> std::sync::MutexGuard<'_, Option<(Instant, Error)>> {
        self.last_failure.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The cosine of two unit vectors; 0 if their lengths differ.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    if a.len() != b.len() {
        return 0.0;
    }
    // Separate sums, since the compiler may not reorder one long one to use vector instructions.
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// At most `bytes` from the start of `text`.
fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
