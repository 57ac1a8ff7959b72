//! The source of vectors that the settings choose, for code and notes alike.

use std::sync::Arc;

use rutter_embed::{Embedder, Endpoint};

use super::Call;
use crate::settings::{Embedding, Provider, variable};

/// One for each distinct choice, so that projects share a loaded model.
#[derive(Default)]
struct Embedders(std::sync::Mutex<Vec<(Embedding, Arc<Embedder>)>>);

impl Call<'_> {
    /// None if embeddings are off. The local one may still lack its model: see [`Embedder::is_available`].
    pub(crate) fn embedder(&self) -> Option<Arc<Embedder>> {
        let settings = &self.project().settings().embedding;
        let embedders = self.workspace().kept().get::<Embedders>();
        let mut embedders = super::lock(&embedders.0);
        if let Some((_, embedder)) = embedders.iter().find(|(known, _)| known == settings) {
            return Some(embedder.clone());
        }
        let embedder = Arc::new(Embedder::new(provider(settings)?));
        embedders.push((settings.clone(), embedder.clone()));
        Some(embedder)
    }
}

fn provider(settings: &Embedding) -> Option<rutter_embed::Provider> {
    let adjusted = |usual: Endpoint| Endpoint {
        model: settings.model.clone().unwrap_or(usual.model),
        batch_size: settings.batch_size.map_or(usual.batch_size, usize::from),
        ..usual
    };
    Some(match settings.provider {
        Provider::Local => rutter_embed::Provider::Local(rutter_embed::model_folder(&rutter_repo::user_cache_dir()?)),
        Provider::Ollama => rutter_embed::Provider::Ollama(adjusted(Endpoint::ollama(variable))),
        Provider::OpenAi => rutter_embed::Provider::OpenAi(adjusted(Endpoint::openai(variable))),
        Provider::None => return None,
    })
}
