//! What the tools for the index do to the stored vectors, of whichever model.

use rutter_index::Stored;
use rutter_workspace::{Call, Result};

use crate::builder::cannot_store;
use crate::cache::{self, Cache};

/// In core mode the project goes without vectors, in every process, until it is set back.
pub fn set_core(call: &Call<'_>, is_core: bool) -> Result<()> {
    if is_core {
        stop(call);
    }
    cache::set_core(call.project().places(), is_core).map_err(cannot_store)
}

pub fn stored(call: &Call<'_>) -> Vec<Stored> {
    Cache::of_every_model(call.project().places()).iter().filter_map(Cache::stored).collect()
}

/// Gives what it removed.
pub fn delete(call: &Call<'_>) -> Result<Vec<Stored>> {
    stop(call);
    let files = stored(call);
    files.iter().try_for_each(|file| cache::remove(&file.path)).map_err(cannot_store)?;
    Ok(files)
}

/// One message for each damaged file.
pub fn faults(call: &Call<'_>) -> Vec<String> {
    damaged(call).map(|(_, fault)| fault).collect()
}

/// Drops the damaged records, to be embedded again when they are missed, and gives the faults that it mended.
pub fn repair(call: &Call<'_>) -> Result<Vec<String>> {
    let mut mended = Vec::new();
    for (cache, fault) in damaged(call) {
        // Whoever is writing has dropped them already, or will before it next adds any.
        if let Some(writer) = cache.writer().map_err(cannot_store)? {
            writer.replace(&cache.vectors.compacted(cache.vectors.keys()).unwrap_or_default()).map_err(cannot_store)?;
            mended.push(fault);
        }
    }
    Ok(mended)
}

fn damaged(call: &Call<'_>) -> impl Iterator<Item = (Cache, String)> {
    Cache::of_every_model(call.project().places()).into_iter().filter_map(|mut cache| {
        let problem = match cache.catch_up().map(|()| cache.vectors.damaged_bytes()) {
            Ok(0) => return None,
            Ok(bytes) => format!("{bytes} bytes of vectors fail their checksums"),
            Err(error) => error.to_string(),
        };
        let fault = format!("{}: {problem}", cache.stored()?.path.display());
        Some((cache, fault))
    })
}

fn stop(call: &Call<'_>) {
    if let Ok(builder) = crate::builder(call) {
        builder.stop();
    }
}
