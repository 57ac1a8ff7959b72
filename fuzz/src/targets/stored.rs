//! Rutter's own formats. Random bytes would stop at the first checksum, so the checksums are made to fit.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rutter_graph::{Damaged, Identity, Site, View};
use rutter_model::{DefId, DefRef, RefId};
use rutter_search::{Question, Scope, Selection, Vectors};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::Target;
use crate::shop::{self, Shop};

/// A sound snapshot, as far as the container's layout must be known here.
struct Sound(Vec<u8>);

impl Sound {
    const BLOCK: usize = 64 << 10;
    /// The trailer is eight words. These are the places of some.
    const BUILD: usize = 2;
    const FOLDER: usize = 3;
    const BODY_LEN: usize = 5;

    /// With its edges, which an export leaves out.
    fn stored(shop: &Shop) -> Self {
        shop.view();
        Self(fs::read(&shop.index.stored_files()[0].path).unwrap())
    }

    fn exported(shop: &Shop) -> Self {
        let (path, mut bytes) = (shop.put("sound.gz", b""), Vec::new());
        let view = shop.view();
        shop.index.export(&view, &Vec::from_iter(view.files()), &path).unwrap();
        GzDecoder::new(File::open(path).unwrap()).read_to_end(&mut bytes).unwrap();
        Self(bytes)
    }

    fn trailer(&self, word: usize) -> u64 {
        u64::from_ne_bytes(self.0.last_chunk::<64>().unwrap().as_chunks().0[word])
    }

    fn identity(&self) -> Identity {
        Identity { build: self.trailer(Self::BUILD), folder: self.trailer(Self::FOLDER) }
    }

    /// Each seven bytes of `edits` change one 32-bit word: two say which, one how, and four by what.
    fn edited(&self, edits: &[u8]) -> Vec<u8> {
        let mut bytes = self.0.clone();
        let (body, sums) = bytes.split_at_mut(self.trailer(Self::BODY_LEN) as usize);
        let words = body.as_chunks_mut::<4>().0;
        for &[low, high, how, ref value @ ..] in edits.as_chunks::<7>().0 {
            let word = &mut words[usize::from(u16::from_le_bytes([low, high])) % words.len()];
            let (old, value) = (u32::from_ne_bytes(*word), u32::from_le_bytes(*value));
            let small = value % 32;
            let choices = [value, small, !small, old.wrapping_add(small), old.wrapping_sub(small), old ^ 1 << small];
            *word = choices[usize::from(how) % choices.len()].to_ne_bytes();
        }
        for (block, sum) in body.chunks(Self::BLOCK).zip(sums.as_chunks_mut().0) {
            *sum = xxh3_64(block).to_ne_bytes();
        }
        bytes
    }
}

/// No edit, and edits all over the file.
fn edit_seeds() -> Vec<Vec<u8>> {
    let edit = |number: u8| xxh3_64(&[number]).to_le_bytes()[..7].to_vec();
    (0..100).map(edit).chain([Vec::new()]).collect()
}

/// The validator must judge any file, and what it passes must be safe to read: facts, edges, tables and postings.
pub const SNAPSHOT: Target = Target { run: snapshot, seeds: edit_seeds };

fn snapshot(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = shop::lazily();
    static SOUND: LazyLock<Sound> = LazyLock::new(|| Sound::stored(&SHOP));
    let file = File::open(SHOP.put("snapshot", &SOUND.edited(input))).unwrap();
    let Ok(view) = View::open(&file, SOUND.identity()) else { return false };
    view.validate().is_empty() && Damaged::catch(|| read_all(&view)).is_ok()
}

fn read_all(view: &View) {
    for file in view.files() {
        assert_eq!(view.file(view.info(file).path), Some(file));
        let facts = view.facts(file);
        for symbol in facts.def_ids().chain([DefId::NONE]).map(|def| DefRef { file, def }) {
            facts.qualified_name(symbol.def);
            for site in [view.references(symbol), view.possible_references(symbol)].concat() {
                view.facts(site.file).caller(view.reference(site));
            }
            for relation in [view.relations_from(symbol), view.relations_to(symbol)].concat() {
                view.name(relation.to);
            }
        }
        for reference in (0..facts.refs().len() as u32).map(RefId) {
            view.candidates(Site { file, reference });
        }
        facts.def_at_line(3);
    }
    let question = Question::new(view, "how is the total of a Cart taxed in cart.py");
    let ranking = rutter_search::rank(view, &question, None, &Scope { file: &|_| true, kinds: &[], text: &|_| None });
    Selection::new(view, &question, &ranking, 5);
    rutter_search::search_names(view, "totl", &|_| true);
}

/// What `rutter snapshot import` takes in is resolved afresh, and then answers questions.
pub const TEAM_SNAPSHOT: Target = Target { run: team_snapshot, seeds: edit_seeds };

fn team_snapshot(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = shop::lazily();
    // From another checkout, as a team's is.
    static SOUND: LazyLock<Sound> = LazyLock::new(|| Sound::exported(&Shop::new()));
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    packed.write_all(&SOUND.edited(input)).unwrap();
    let path = SHOP.put("team.gz", &packed.finish().unwrap());
    let is_taken = rutter_exchange::import_snapshot(&SHOP.workspace, &path, &()).is_ok();
    fs::remove_file(path).unwrap();
    if is_taken {
        SHOP.call("code_explore", json!({"query": "total tax order money view book"}));
        SHOP.call("code_outline", json!({"path": "shop/cart.py"}));
        SHOP.try_call("code_trace", json!({"symbol": "Cart.total", "view": "impact"}));
    }
    is_taken
}

/// The cache of vectors: any bytes, with sound records among them.
pub const VECTORS: Target = Target { run: vectors, seeds: || vec![Vectors::new(0).record(9, &[0.6, 0.8]).repeat(2)] };

fn vectors(input: &[u8]) -> bool {
    let mut vectors = Vectors::new(1);
    let values: Vec<f32> = input.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let (before, after) = input.split_at(input.len() / 2);
    vectors.absorb([before, &vectors.record(1, &values), after].concat());
    vectors.absorb([input, &vectors.record(2, &[1.0])].concat());
    // A fuzzer that watches comparisons learns the checksum, and then its record rightly covers what follows.
    if vectors.keys().any(|key| !(1..=2).contains(&key)) {
        return false;
    }
    let mut kept = Vectors::new(1);
    kept.absorb(vectors.compacted(1..=2).unwrap_or_default());
    for vectors in [&vectors].into_iter().chain((!input.is_empty()).then_some(&kept)) {
        assert_eq!([1, 2].map(|key| vectors.dimensions(key)), [Some(values.len()), Some(1)]);
    }
    assert_eq!((vectors.damaged_bytes(), kept.damaged_bytes()), (2 * input.len(), 0));
    true
}
