//! The code that has a seed's name where no walk has read a use: in a template, a macro, a setting or a string.

use rutter_analysis::{Accounts, Mention, MentionKind, Reader};
use rutter_graph::{FileKind, View};
use rutter_model::{DefId, DefRef};

/// A name in more files than this is a common word, and a mention of it says nothing.
const MOST_FILES: usize = 40;

/// `reflects` says whether code could turn a bare string into a use.
pub(crate) fn mentioners(
    view: &View,
    read: Reader<'_>,
    accounts: &Accounts<'_>,
    symbol: DefRef,
    reflects: impl Fn() -> bool,
) -> Vec<DefRef> {
    if symbol.def == DefId::NONE
        || view.kind(symbol.file) != FileKind::Source
        || rutter_search::files_with_word(view, view.name(symbol)).len() > MOST_FILES
    {
        return Vec::new();
    }
    // `patch("shop.tax.rate")`
    let ends_a_path = |mention: &Mention| {
        let text = read(mention.file).unwrap_or_default();
        text.get(..mention.span.start as usize).is_some_and(|before| before.ends_with(['.', ':', '#', '@']))
    };
    let may_be_use = |mention: &&Mention| match mention.kind {
        MentionKind::Unparsed | MentionKind::Template | MentionKind::Code | MentionKind::Library => true,
        MentionKind::Setting => ends_a_path(mention),
        // At the top level it is a title or a list of exports.
        MentionKind::String => ends_a_path(mention) || mention.within(view).def != DefId::NONE && reflects(),
        _ => false,
    };
    let mentions = accounts.of(symbol).mentions;
    let uses = mentions.iter().filter(may_be_use).map(|mention| mention.within(view));
    uses.filter(|user| user.file != symbol.file || user.def != DefId::NONE).collect()
}
