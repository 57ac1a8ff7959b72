//! From whole new texts and new paths to each file's new bytes. Nothing is written here.

use rutter_repo::{Contents, Permissions, RepoPath, Root};

use crate::plan::Draft;
use crate::{Change, Error, Plan, Result, Rules, at};

pub struct Rewrite {
    /// With none, a file is made that has the new text.
    pub from: Option<RepoPath>,
    pub to: RepoPath,
    /// The text that the file must still have, and its new one. With none, it keeps its bytes, whatever they are.
    pub texts: Option<(String, String)>,
}

pub fn plan_rewrites<'a>(root: &Root, rewrites: impl Iterator<Item = &'a Rewrite>, rules: &Rules<'_>) -> Result<Plan> {
    let mut changes = Vec::new();
    for Rewrite { from, to, texts } in rewrites {
        let read = |path| root.read_for_edit(path).map_err(at(path));
        let changed = |path| Error::Refused(format!("{path} changed meanwhile; call again"));
        let before = from.as_ref().map(|from| read(from)?.ok_or_else(|| changed(from))).transpose()?;
        let after = match (from, texts) {
            (Some(from), Some((old, new))) => {
                let mut draft = Draft::read(root, from)?;
                if draft.old.as_ref() != Some(old) {
                    return Err(changed(from));
                }
                draft.new = Some(new.clone());
                draft.finish(rules).map_err(|why| Error::Refused(format!("{from}: {why}")))?
            }
            (None, Some((_, new))) => Some(Contents { bytes: new.clone().into(), permissions: Permissions::default() }),
            (_, None) => before.clone(),
        };
        if from.as_ref() == Some(to) {
            changes.push(Change { path: to.clone(), before, after, own_folder: None });
            continue;
        } else if read(to)?.is_some() {
            return Err(Error::Refused(format!("{to} exists already")));
        }
        changes.push(Change { path: to.clone(), before: None, after, own_folder: root.first_missing_folder(to) });
        if let Some(from) = from {
            let outermost = std::iter::successors(from.parent(), RepoPath::parent).filter(|it| !it.is_root()).last();
            changes.push(Change { path: from.clone(), before, after: None, own_folder: outermost });
        }
    }
    Ok(Plan { changes, dropped: Vec::new() })
}
