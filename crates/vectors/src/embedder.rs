//! The source of vectors that the settings choose, for code and notes alike.

use std::sync::Arc;

use rutter_embed::{Embedder, Endpoint};
use rutter_repo::lock;
use rutter_workspace::Call;
use rutter_workspace::settings::{Embedding, Provider, variable};

/// One for each distinct choice, so that projects share a loaded model.
#[derive(Default)]
struct Embedders(std::sync::Mutex<Vec<(Embedding, Arc<Embedder>)>>);

/// None if embeddings are off. The local one may still lack its model: see [`Embedder::is_available`].
pub fn embedder(call: &Call<'_>) -> Option<Arc<Embedder>> {
    let settings = &call.project().settings().embedding;
    let embedders = call.workspace().state().get::<Embedders>();
    let mut embedders = lock(&embedders.0);
    if let Some((_, embedder)) = embedders.iter().find(|(known, _)| known == settings) {
        return Some(embedder.clone());
    }
    let embedder = Arc::new(Embedder::new(provider(settings)?));
    embedders.push((settings.clone(), embedder.clone()));
    Some(embedder)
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
