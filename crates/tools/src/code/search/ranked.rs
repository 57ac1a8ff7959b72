//! The modes that rank: symbol, keyword and semantic.

use rutter_model::{DefId, DefRef};
use rutter_search::{NameMatch, Question, Scope, rank, rank_semantic, search_names, search_paths};
use rutter_vectors::SemanticScores;
use rutter_workspace::text::{counted, so_far};

use super::row::{Detail, Found, Hit};
use super::{Mode, Search, Target};
use crate::knowledge::Weights;

impl Search<'_> {
    /// Symbols or files by name, with how well the first one matches.
    pub(super) fn names(&self) -> (Found, Option<NameMatch>) {
        let Self { view, filter, args, .. } = self;
        let wanted = |symbol: DefRef| {
            filter.admits_file(view, symbol.file)
                && filter.admits_kind(view, symbol)
                && filter.admits_place(view, symbol)
        };
        let mut found = if args.target == Target::File { Vec::new() } else { search_names(view, &args.query, &wanted) };
        let mut noun = "symbol";
        let best = |found: &[(DefRef, NameMatch)]| found.first().map(|&(_, how)| how);
        if args.target != Target::Symbol && best(&found).is_none_or(|how| how == NameMatch::Typo) {
            let files = search_paths(view, &args.query, &wanted);
            if args.target == Target::File || best(&files).is_some_and(|how| found.is_empty() || how != NameMatch::Typo)
            {
                (found, noun) = (files, "file");
            }
        }

        let weights = Weights::of(self.call, view);
        found.chunk_by_mut(|a, b| a.1 == b.1).for_each(|equals| weights.sort(equals, |&(symbol, _)| symbol));

        let exact = found.iter().take_while(|&&(_, how)| how == NameMatch::Exact).count();
        let yet = so_far(view);
        let summary = match best(&found) {
            None => format!("No {noun} has that name or one like it{yet}. To find uses or text, try mode=word."),
            Some(NameMatch::Typo) => format!("No {noun} has that name{yet}. The nearest:"),
            Some(_) if exact == found.len() => format!("{} of that name", counted(exact, noun)),
            Some(_) if exact == 0 => format!("{} with a name like that", counted(found.len(), noun)),
            Some(_) => {
                format!("{} of that name, then {} with a name like it", counted(exact, noun), found.len() - exact)
            }
        };
        let hits = found.iter().map(|&(symbol, _)| symbol.into()).collect();
        (Found { mode: Mode::Symbol, summary, notes: Vec::new(), hits, detail: Detail::Signature }, best(&found))
    }

    pub(super) fn topic(&self, mode: Mode) -> Found {
        let Self { call, view, filter, args } = self;
        let mut question = Question::new(view, &args.query);
        let scope = Scope {
            file: &|file| filter.admits_file(view, file),
            kinds: &filter.kinds,
            text: &|file| call.text(view, file),
        };
        let SemanticScores { similarity, note } = match mode {
            Mode::Keyword => SemanticScores::default(),
            _ => rutter_vectors::score_query(call, view, &args.query, mode == Mode::Semantic),
        };
        let (mode, by, mut ranking) = match (mode, &similarity) {
            (Mode::Semantic, Some(similarity)) => (mode, "meaning", rank_semantic(view, &question, similarity, &scope)),
            (_, Some(similarity)) => (mode, "words and meaning", rank(view, &question, Some(similarity), &scope)),
            (_, None) => (Mode::Keyword, "words", rank(view, &question, None, &scope)),
        };
        Weights::of(call, view).apply(&mut question, &mut ranking);
        let hits: Vec<Hit> = match args.target {
            Target::File => {
                ranking.files.iter().map(|ranked| DefRef { file: ranked.file, def: DefId::NONE }.into()).collect()
            }
            target => {
                let with_files = target == Target::Mixed && filter.kinds.is_empty();
                let symbols = ranking.hits(with_files).into_iter().map(|(symbol, _)| symbol);
                symbols.filter(|&symbol| filter.admits_place(view, symbol)).map(Into::into).collect()
            }
        };
        let summary = if hits.is_empty() {
            format!("Nothing matches those words{}. Try others, or mode=text.", so_far(view))
        } else {
            format!("Best first, by {by}, from {} with any match", counted(ranking.matching_files, "file"))
        };
        Found { mode, summary, notes: note.into_iter().collect(), hits, detail: Detail::Topic(ranking) }
    }
}
