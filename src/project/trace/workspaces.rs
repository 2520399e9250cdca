//! Whether a root has several workspaces, and which names stand for the others.
//!
//! Only the backend knows their names. So the root is evaluated under each name that its code tells apart from the
//! plan's, and under some that the code does not know, which take every default and every "else".

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use indexmap::IndexSet;

use super::variables::Workspace;
use super::version::{CodeVersion, ModuleCode, RootReads};
use crate::language::syntax::Item;
use crate::project::FolderId;

pub(super) const DEFAULT: &str = "default";
/// Each name costs an evaluation of the root. With more, the workspace is left unknown, which may be any.
const MOST_NAMES: usize = 32;
const MADE_UP: &str = "zzz";

/// `reads` are those of the root in its `own` workspace.
pub(super) fn has_several(code: &CodeVersion, root: FolderId, own: Option<&str>, reads: &RootReads) -> bool {
    let outline = code.outline(&ModuleCode::Folder(root));
    let files = outline.iter().flat_map(|outline| &outline.files);
    let settings = files.flat_map(|file| file.document.blocks("terraform")).flat_map(Item::children);
    let backends: Vec<_> = settings.filter(|item| item.is_named("backend") || item.is_named("cloud")).collect();
    let mut remote = backends.iter().flat_map(|backend| backend.blocks("workspaces"));
    if let Some(remote) = remote.next() {
        return remote.argument("name").is_none();
    }
    let has_place_for_them =
        |backend: &Item| ["workspace_key_prefix", "workspace_dir"].iter().any(|name| backend.argument(name).is_some());
    let directory = &code.uses.graph[root].directory;
    reads.has_workspace
        || own.is_some_and(|name| name != DEFAULT)
        || backends.iter().any(has_place_for_them)
        || code.options.selected_workspace(directory).is_some_and(|(name, _)| name != DEFAULT)
        || !with_local_state(code, root).is_empty()
}

/// The workspaces that stand for all but `own`. `evaluate` gives what the root reads in one of them.
pub(super) fn others(
    code: &CodeVersion,
    root: FolderId,
    (own, reads): (&str, &RootReads),
    evaluate: impl Fn(&Workspace) -> RootReads,
) -> Vec<Workspace> {
    if !reads.has_workspace {
        return vec![Workspace::Other(None)];
    }
    let made_up = [MADE_UP.to_owned(), format!("{own}-{MADE_UP}"), format!("{MADE_UP}-{own}")];
    let mut names: IndexSet<_> = [own.to_owned()].into_iter().chain(with_local_state(code, root)).collect();
    names.extend(named_in(code, own, reads));
    names.extend(made_up);

    let (mut found, mut failing) = (Vec::new(), None::<HashSet<_>>);
    while let Some(name) = names.get_index(found.len() + 1).cloned() {
        if names.len() > MOST_NAMES {
            return vec![Workspace::Other(None)];
        }
        let workspace = Workspace::Other(Some(name.clone()));
        let other = evaluate(&workspace);
        // A condition may stop at the plan's own name, and compare with more only under another. A name that lacks
        // the plan's prefix would lead to a second spelling of the same workspace.
        if !name.starts_with(MADE_UP) {
            names.extend(named_in(code, &name, &other).into_iter().filter(|each| !each.contains(MADE_UP)));
        }
        failing.get_or_insert_with(|| &other.failed - &reads.failed).retain(|item| other.failed.contains(item));
        found.push(workspace);
    }
    // No name has shown what these arguments read in another workspace.
    if failing.is_some_and(|arguments| !arguments.is_empty()) {
        found.push(Workspace::Other(None));
    }
    found
}

/// Whether the file is for one workspace by its name, as `prod.tfvars` and `prod/main.tfvars` are.
pub(super) fn is_named_after(file: &Path, root: &Path, workspace: &str) -> bool {
    let inside = file.strip_prefix(root).unwrap_or_else(|_| Path::new(file.file_name().unwrap_or_default()));
    inside.iter().any(|part| part.to_string_lossy().split('.').any(|word| word == workspace))
}

fn with_local_state(code: &CodeVersion, root: FolderId) -> Vec<String> {
    let entries = code.options.disk.list(&code.uses.graph[root].directory.join("terraform.tfstate.d"));
    entries.unwrap_or_default().iter().filter_map(|entry| Some(entry.path.file_name()?.to_str()?.to_owned())).collect()
}

/// The names under which the code takes another key, branch or data file than under `own`.
fn named_in(code: &CodeVersion, own: &str, reads: &RootReads) -> Vec<String> {
    let mut names: Vec<_> = reads.compared.iter().filter_map(|(text, rival)| renamed(own, text, rival)).collect();
    let stem = |file: &PathBuf| Some(file.file_stem()?.to_str()?.to_owned());
    for (file, _) in &reads.data {
        let Some(text) = stem(file).filter(|text| text.contains(own) || own.contains(text)) else { continue };
        let beside = file.parent().and_then(|folder| code.options.disk.list(folder).ok()).unwrap_or_default();
        let alike = beside.iter().filter(|entry| entry.path.extension() == file.extension());
        names.extend(alike.filter_map(|entry| renamed(own, &text, &stem(&entry.path)?)));
    }
    names.sort();
    names
}

/// The code has made `text` of the name `own`. This is the name of which it would make `rival`.
fn renamed(own: &str, text: &str, rival: &str) -> Option<String> {
    let (lowered, rival_lowered) = (text.to_lowercase(), rival.to_lowercase());
    [(text, rival), (&lowered, &rival_lowered)].into_iter().find_map(|(text, rival)| {
        if text.is_empty() || rival.is_empty() {
            return None;
        }
        if let Some((before, after)) = own.rsplit_once(text) {
            return Some(format!("{before}{rival}{after}"));
        }
        let (before, after) = text.split_once(own)?;
        Some(rival.strip_prefix(before)?.strip_suffix(after)?.to_owned())
    })
}
