//! all-MiniLM-L6-v2, quantised, run in this process.

pub(crate) mod install;
mod wordpiece;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rten::{Model, ModelOptions, RunOptions, ThreadPool, ValueView};

use self::wordpiece::Vocabulary;
use crate::Error;

pub const MODEL_NAME: &str = "all-MiniLM-L6-v2";

/// Where the model is kept, given Rutter's folder in the user's cache.
pub fn model_folder(cache: &Path) -> PathBuf {
    cache.join("models").join(MODEL_NAME)
}

pub(crate) struct Local {
    folder: PathBuf,
    /// A failure to load is not kept: the user may install the model again while a server runs.
    loaded: Mutex<Option<Arc<Loaded>>>,
}

struct Loaded {
    model: Model,
    vocabulary: Vocabulary,
}

type Failure = Box<dyn std::error::Error>;

impl Local {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, loaded: Mutex::new(None) }
    }

    pub(crate) fn is_available(&self) -> bool {
        install::is_installed(&self.folder)
    }

    pub(crate) fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        // One at a time, since quantisation is scaled to the batch: a text's vector would depend on its company.
        let vectors = self.load().and_then(|loaded| texts.iter().map(|text| loaded.embed(text)).collect());
        vectors.map_err(|cause| {
            Error(format!("the model in {} cannot be used: {cause}. Run `rutter model install`", self.folder.display()))
        })
    }

    fn load(&self) -> Result<Arc<Loaded>, Failure> {
        let mut slot = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = &*slot {
            return Ok(Arc::clone(loaded));
        }
        let vocabulary = Vocabulary::new(str::from_utf8(&install::VOCABULARY.read(&self.folder)?)?);
        let weights = install::WEIGHTS.read(&self.folder)?;
        let model = ModelOptions::with_all_ops().prepack_weights(true).load(weights)?;
        Ok(Arc::clone(slot.insert(Arc::new(Loaded { model, vocabulary }))))
    }
}

impl Loaded {
    /// The sum of the tokens' vectors, which points the same way as their mean.
    fn embed(&self, text: &str) -> Result<Vec<f32>, Failure> {
        thread_local! {
            // Made by the calling thread, so that it inherits that thread's priority.
            static WORKER: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
        }
        let tokens = self.vocabulary.encode(text);
        let (ones, zeros) = (vec![1; tokens.len()], vec![0; tokens.len()]);
        let mut inputs = Vec::new();
        for (name, row) in [("input_ids", &tokens), ("attention_mask", &ones), ("token_type_ids", &zeros)] {
            inputs.push((self.model.node_id(name)?, ValueView::from_shape([1, row.len()], row.as_slice())?.into()));
        }
        let options = RunOptions::default().with_thread_pool(Some(WORKER.with(Arc::clone)));
        let [output] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], Some(options))?;
        let ([_, _, width], states) = output.into_shape_vec::<f32, 3>()?;
        let mut sum = vec![0.0; width];
        for state in states.chunks_exact(width) {
            sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
        }
        Ok(sum)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Embedder, Provider, similarity};

    #[test]
    fn a_missing_model_says_how_to_get_it() {
        let folder = tempfile::tempdir().unwrap();
        let embedder = Embedder::new(Provider::Local(folder.path().to_owned()));
        assert!(!embedder.is_available());
        assert!(embedder.embed_query("a").unwrap_err().to_string().contains("rutter model install"));
    }

    #[test]
    #[ignore = "needs the model: set RUTTER_TEST_MODEL to the folder that `rutter model install` names"]
    fn the_real_model_puts_like_meanings_together() {
        let embedder = Embedder::new(Provider::Local(std::env::var_os("RUTTER_TEST_MODEL").unwrap().into()));
        let long = "word ".repeat(5000);
        let texts = ["How do users sign in?", "Authentication checks the password", "Rain is due on Friday", "", &long];
        let vectors = embedder.embed(&texts).unwrap();
        assert!(vectors.iter().all(|vector| vector.len() == 384 && (similarity(vector, vector) - 1.0).abs() < 1e-4));
        assert!(similarity(&vectors[0], &vectors[1]) > similarity(&vectors[0], &vectors[2]) + 0.3);
        assert_eq!(embedder.embed_query(texts[1]).unwrap(), vectors[1]);
    }
}
