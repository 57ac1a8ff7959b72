//! Removing a symbol that nothing uses, with the imports that only it needed.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use rutter_analysis::{Meaning, MentionKind, Unnamed};
use rutter_graph::Site;
use rutter_locate::Symbol;
use rutter_model::{Binding, BindingFlags, DefFlags, DefId, DefRef, FileId, Kind, Role, Span};
use rutter_workspace::text::some;
use rutter_workspace::{Error, Result};

use crate::doubts::Doubts;
use crate::imports::{Statement, whole_lines};
use crate::patch::Patch;
use crate::verify::{Trial, refusal};
use crate::words;
use crate::{Context, Outcome};

const MOST_NAMED: usize = 8;

/// For each file, the offsets of the names to take out of its imports.
type Imports = BTreeMap<FileId, Vec<usize>>;

pub fn delete(cx: &Context<'_>, named: &[DefRef]) -> Result<Outcome> {
    let (view, group) = (cx.view, crate::rename::one_group(cx, named, |_| {})?);
    let seed = group[0];
    // One overload goes alone if it is named alone.
    let is_part = |&it: &DefRef| {
        named.contains(&it) || rutter_analysis::with_body(view, it) == seed || view.def(seed).kind().is_type()
    };
    let mut parts: Vec<DefRef> = group.iter().copied().filter(is_part).collect();
    if view.def(seed).kind().is_type() {
        parts.extend(rutter_analysis::members(view, seed).into_iter().filter(|&it| !view.def(it).is_derived()));
    } else if let Some(relative) =
        rutter_analysis::ancestors(view, seed).first().or(rutter_analysis::descendants(view, seed).first())
    {
        let (symbol, other) = (Symbol::of(view, seed), Symbol::of(view, relative.symbol));
        return Err(Error::failed(format!(
            "{symbol} and {other} override one another, so neither goes alone; use checkpoint"
        )));
    }
    let mut patch = Patch::default();
    for &part in &parts {
        remove_definition(cx, part, &mut patch)?;
    }
    let (mut doubts, mut imports) = (Doubts::default(), Imports::new());
    account_for_uses(cx, seed, &patch, &mut doubts, &mut imports)?;
    let mut settled = doubts.settle(cx, &mut patch)?;
    if let Some(questions) = settled.questions() {
        return Ok(questions);
    }

    // Another file may take a name through an import that its own file no longer needs.
    let (mut faults, renamed) = (Vec::new(), FxHashSet::default());
    for also_its_own in [true, false] {
        let (mut patch, mut imports) = (patch.clone(), imports.clone());
        for file in patch.files(view).into_iter().filter(|_| also_its_own) {
            imports.entry(file).or_default().extend(imports_left_unused(cx, file, &patch));
        }
        imports.iter().for_each(|(&file, offsets)| remove_imports(cx, file, offsets, &mut patch));
        let importers =
            patch.files(view).into_iter().flat_map(|file| view.references(DefRef { file, def: DefId::NONE }));
        let users = parts.iter().flat_map(|&part| view.references(part));
        let trial = Trial::new(cx, &patch, &renamed)?;
        faults = trial.faults(importers.chain(users).map(|site| site.file), &settled.given_up);
        if faults.is_empty() {
            let changed = trial.whole_files([seed.file]);
            return settled.ready(cx, &patch, trial.after, changed);
        }
    }
    Err(refusal(cx, &faults))
}

fn remove_definition(cx: &Context<'_>, symbol: DefRef, patch: &mut Patch) -> Result<()> {
    let (view, source, facts) = (cx.view, cx.source(symbol.file), cx.view.facts(symbol.file));
    let (def, text) = (view.def(symbol), source.text.as_str());
    if view.info(symbol.file).is_vendored {
        return Err(cx.refuse(symbol.file, def.line, "it is generated or vendored; change what it is made from"));
    } else if patch.touches(symbol.file, &Span::new(def.start, def.end).range())
        && def.qualifier.get().is_none()
        && def.parent != DefId::NONE
    {
        return Ok(());
    }
    let language = cx.call.project().language(view.path(symbol.file), text);
    let language =
        language.ok_or_else(|| cx.refuse(symbol.file, def.line, "it is in no language that Rutter reads"))?;
    let span =
        rutter_edit::removal(language, text, facts, symbol.def).map_err(|why| cx.refuse(symbol.file, def.line, why))?;
    let (indent, empty_body) = (words::indent_at(text, span.start), cx.dialect(symbol.file).empty_body);
    let is_all_of_body = !empty_body.is_empty() && text[..span.start].trim_end().ends_with(':') && {
        let next = text.len() - text[span.end..].trim_start().len();
        next == text.len() || words::indent_at(text, next).len() < indent.len()
    };
    if is_all_of_body {
        patch.replace(symbol.file, span, empty_body)
    } else {
        patch.replace(symbol.file, whole_lines(text, span), "")
    }
    Ok(())
}

fn account_for_uses(
    cx: &Context<'_>,
    symbol: DefRef,
    patch: &Patch,
    doubts: &mut Doubts,
    imports: &mut Imports,
) -> Result<()> {
    let (view, def, (account, occurrences)) = (cx.view, cx.view.def(symbol), cx.accounts.with_occurrences(symbol));
    let offset = |site: Site| cx.source(site.file).lines.offset(view.reference(site).line, view.reference(site).column);
    let stays = |&site: &Site| !patch.touches(site.file, &(offset(site)..offset(site) + 1));
    let mut uses = Vec::new();
    for site in account.proven.iter().map(|it| it.site).filter(stays) {
        let reference = view.reference(site);
        if reference.role() == Role::Import && Statement::around(cx, site.file, offset(site)).is_some() {
            imports.entry(site.file).or_default().push(offset(site));
        } else {
            uses.push(format!("{}:{}", view.path(site.file), reference.line));
        }
    }
    uses.dedup();
    if !uses.is_empty() {
        return Err(Error::failed(format!("{} is used at {}", Symbol::of(view, symbol), some(uses, MOST_NAMED))));
    }
    for site in account.possible.iter().map(|it| it.site).filter(stays) {
        doubts.ask(site.file, offset(site)..offset(site), None, "possible use");
    }
    for mention in account.mentions.iter().filter(|it| !patch.touches(it.file, &it.span.range())) {
        let (file, span) = (mention.file, mention.span.range());
        match mention.kind.is_prose() || mention.kind == MentionKind::Sentence {
            true => doubts.mention(file, span, None, mention.kind.as_str()),
            false => doubts.ask(file, span, None, format!("may use it: {}", mention.kind.as_str())),
        }
    }
    account.unread.iter().for_each(|&file| doubts.ask(file, 0..0, None, "it could not be searched"));
    let has_literals = cx.dialect(symbol.file).has_structural_types && def.parent != DefId::NONE;
    for it in occurrences {
        let (span, text) = (it.span.range(), &cx.source(it.file).text);
        let is_key = || {
            let before = text[..span.start].trim_end();
            before.ends_with(['{', ','])
                && text[span.end..].trim_start().starts_with([',', '}', ':', '('])
                && words::ends_in_braces(before)
        };
        match it.meaning {
            Meaning::Definition(other) if other == symbol => doubts.ask(it.file, span, None, "it is defined here too"),
            Meaning::Definition(_) | Meaning::Other(_) if has_literals && is_key() => {
                doubts.ask(it.file, span, None, "its object may be passed as one");
            }
            _ => {}
        }
    }

    let own = cx.source(symbol.file).lines.offset(def.line, 0);
    let runs_code = def.kind().is_data()
        && def.kind() != Kind::Property
        && !rutter_analysis::callees(view, symbol, rutter_analysis::Wanted::Calls).proven.is_empty();
    let is_positional = matches!(def.kind(), Kind::Field | Kind::Variant) && !def.flags.contains(DefFlags::STATIC);
    // Whoever names a test means that to go, but its helpers may have other reasons to stay.
    let unnamed = match account.unnamed {
        Some(Unnamed::Test) if view.name(symbol).to_lowercase().starts_with("test") => None,
        Some(Unnamed::Test) => {
            cx.accounts.unnamed_among(symbol, &|it| matches!(it, Unnamed::LibraryBase | Unnamed::Meets(_)))
        }
        other => other,
    };
    let reason = match unnamed {
        Some(reason) => Some(reason.describe(view)),
        None if runs_code => Some("its value is made by a call, which may do more".into()),
        None => (is_positional && cx.dialect(symbol.file).fills_by_position)
            .then(|| "it may be filled or numbered by its position".into()),
    };
    reason.into_iter().for_each(|reason| doubts.ask_of_symbol(symbol.file, own, reason));
    Ok(())
}

/// The offsets of the imports of `file` whose names only the removed text spells.
fn imports_left_unused(cx: &Context<'_>, file: FileId, patch: &Patch) -> Vec<usize> {
    let (facts, text, Some(reading)) = (cx.view.facts(file), &cx.source(file).text, cx.reading(file)) else {
        return Vec::new();
    };
    let is_comment = |span: &Range<usize>| {
        let comments = &reading.details.comments;
        comments[..comments.partition_point(|it| it.start as usize <= span.start)]
            .last()
            .is_some_and(|it| it.contains(span.start as u32))
    };
    let is_import = |row: &Binding| row.flags.contains(BindingFlags::ALIAS) && row.def == DefId::NONE;
    let unused = |row: Binding| {
        let site = cx.sites(file).find(|&site| {
            // `import a.b` binds `a`.
            let is_its_start = cx.name(site).strip_prefix(facts.str(row.name)).is_some_and(|it| it.starts_with('.'));
            (cx.view.reference(site).expr == row.value || is_its_start)
                && cx.view.reference(site).role() == Role::Import
        })?;
        let at = cx.token(site)?.start;
        let statement =
            Statement::around(cx, file, at).filter(|it| !cx.dialect(file).is_reexport(&text[it.span.clone()]))?;
        let elsewhere =
            words::find(text, facts.str(row.name)).filter(|it| !statement.span.contains(&it.start) && !is_comment(it));
        let is_member = |span: &Range<usize>| text[..span.start].ends_with('.') && !text[..span.start].ends_with("..");
        let goes: Vec<bool> =
            elsewhere.filter(|span| !is_member(span)).map(|span| patch.touches(file, &span)).collect();
        let may_serve_unnamed = cx.dialect(file).imports_bring_methods
            && facts.str(row.name).starts_with(char::is_uppercase)
            && cx.target(site).is_none_or(|it| it.def.get().is_some() && cx.view.def(it).kind() == Kind::Trait)
            && is_named_as_bound(text, facts.str(row.name));
        (!goes.is_empty() && !goes.contains(&false) && !may_serve_unnamed).then_some(at)
    };
    facts.bindings().iter().filter(is_import).filter_map(unused).collect()
}

/// Whether a name is used as a trait is: after `impl`, `dyn`, `+`, or a one-letter name and `:`.
fn is_named_as_bound(text: &str, name: &str) -> bool {
    words::find(text, name).any(|span| {
        let before = text[..span.start].trim_end();
        ["impl", "dyn", "+"].iter().any(|mark| before.ends_with(mark))
            || before.strip_suffix(':').is_some_and(|it| it.trim_end_matches(words::is_word).len() + 1 == it.len())
    })
}

fn remove_imports(cx: &Context<'_>, file: FileId, offsets: &[usize], patch: &mut Patch) {
    let mut statements: BTreeMap<usize, (Statement, Vec<usize>)> = BTreeMap::new();
    for (offset, statement) in offsets.iter().filter_map(|&offset| Some((offset, Statement::around(cx, file, offset)?)))
    {
        statements.entry(statement.span.start).or_insert((statement, Vec::new())).1.push(offset);
    }
    statements.values().for_each(|(statement, offsets)| _ = statement.remove(cx, offsets, patch));
}
