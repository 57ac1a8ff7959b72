//! Semantic ranking: which summaries to embed, their stored vectors, and how near each is to a question.
//!
//! Making the vectors is the caller's business.

mod plan;
mod vectors;

pub use plan::{EmbeddingPlan, Summary, split_identifiers};
use rustc_hash::FxHashMap;
use rutter_model::{DefId, DefRef, FileId};
pub use vectors::Vectors;

/// How near each embedded symbol and file is to one question, in standard deviations above the mean.
pub struct Similarities {
    /// Each file's lie together, and the file's own summary has [`DefId::NONE`].
    symbols: Vec<(DefRef, f32)>,
    /// In the order of their ids.
    files: Vec<NearFile>,
}

struct NearFile {
    file: FileId,
    best: f32,
    symbols: std::ops::Range<usize>,
}

impl EmbeddingPlan {
    /// For each of `files`, the direction in which its vectors lie from those of all. None if many files have none.
    pub fn means(&self, vectors: &Vectors, files: &[FileId]) -> Option<Vec<Vec<f32>>> {
        let dimensions = self.summaries().iter().find_map(|summary| vectors.dimensions(summary.key))?;
        let mut sums: FxHashMap<FileId, Vec<f32>> = files.iter().map(|&file| (file, Vec::new())).collect();
        for summary in self.summaries() {
            if let Some((sum, values)) = sums.get_mut(&summary.symbol.file).zip(vectors.values(summary.key)) {
                sum.resize(dimensions, 0.0);
                sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            }
        }
        let mut means: Vec<Vec<f32>> = files.iter().map(|file| sums.remove(file).unwrap_or_default()).collect();
        if 10 * means.iter().filter(|mean| mean.is_empty()).count() > files.len() {
            return None;
        }
        means.iter_mut().for_each(|mean| normalise(mean));
        // All the code of one project is alike to a model, and only what differs tells its files apart.
        let shared = |at: usize| means.iter().filter_map(|mean| mean.get(at)).sum::<f32>() / files.len() as f32;
        let centre: Vec<f32> = (0..dimensions).map(shared).collect();
        for mean in &mut means {
            mean.iter_mut().zip(&centre).for_each(|(value, shared)| *value -= shared);
            mean.resize(dimensions, 0.0);
            normalise(mean);
        }
        Some(means)
    }
}

fn normalise(vector: &mut [f32]) {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-20);
    vector.iter_mut().for_each(|value| *value /= length);
}

impl Similarities {
    /// `None` while nothing in the plan has a vector that compares with `question`.
    pub fn new(plan: &EmbeddingPlan, vectors: &Vectors, question: &[f32]) -> Option<Self> {
        let probe = vectors.probe(question)?;
        let mut symbols: Vec<(DefRef, f32)> =
            plan.summaries().iter().filter_map(|summary| Some((summary.symbol, probe(summary.key)?))).collect();
        // Models differ in the range of their cosines, but not in what it means to stand out.
        let count = symbols.len() as f32;
        let mean = symbols.iter().map(|(_, cosine)| cosine).sum::<f32>() / count;
        let deviation = (symbols.iter().map(|(_, cosine)| (cosine - mean).powi(2)).sum::<f32>() / count).sqrt();
        symbols.iter_mut().for_each(|(_, cosine)| *cosine = (*cosine - mean) / deviation.max(1e-6));

        let mut files = Vec::new();
        let mut start = 0;
        for run in symbols.chunk_by(|a, b| a.0.file == b.0.file) {
            let best = run.iter().map(|&(_, similarity)| similarity).fold(f32::MIN, f32::max);
            files.push(NearFile { file: run[0].0.file, best, symbols: start..start + run.len() });
            start += run.len();
        }
        files.sort_unstable_by_key(|near| near.file);
        (!files.is_empty()).then_some(Self { symbols, files })
    }

    /// Each file that has any vector, with the similarity of its nearest summary.
    pub(crate) fn files(&self) -> impl Iterator<Item = (FileId, f32)> {
        self.files.iter().map(|near| (near.file, near.best))
    }

    pub(crate) fn of_file(&self, file: FileId) -> Option<f32> {
        self.find(file).map(|near| near.best)
    }

    /// In source order.
    pub(crate) fn of_symbols(&self, file: FileId) -> impl Iterator<Item = (DefId, f32)> {
        let symbols = self.find(file).map_or(&[][..], |near| &self.symbols[near.symbols.clone()]);
        symbols.iter().filter_map(|&(symbol, similarity)| Some((symbol.def.get()?, similarity)))
    }

    fn find(&self, file: FileId) -> Option<&NearFile> {
        self.files.binary_search_by_key(&file, |near| near.file).ok().map(|index| &self.files[index])
    }
}
