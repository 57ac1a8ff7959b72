//! The BM25 formula, for everything that is ranked by its words.

/// Its two parameters.
#[derive(Clone, Copy)]
pub struct Bm25 {
    /// The frequency at which a term has half of its worth.
    pub k1: f32,
    /// How far a text's length counts against it, from 0 to 1.
    pub b: f32,
}

impl Bm25 {
    pub const USUAL: Self = Self { k1: 1.2, b: 0.75 };

    /// The share of a term's [`idf`] that a text gets for having it `count` times. The mean length is 1.
    pub fn term_score(self, count: f32, relative_length: f32) -> f32 {
        self.saturate(count / self.length_norm(relative_length))
    }

    /// What a count is divided by. Fields of different lengths are each divided, then added, then saturated.
    pub(crate) fn length_norm(self, relative_length: f32) -> f32 {
        1.0 - self.b + self.b * relative_length
    }

    pub(crate) fn saturate(self, frequency: f32) -> f32 {
        frequency / (frequency + self.k1)
    }
}

/// The inverse document frequency.
pub fn idf(n_matching: f32, n_documents: f32) -> f32 {
    (1.0 + ((n_documents - n_matching).max(0.0) + 0.5) / (n_matching + 0.5)).ln()
}
