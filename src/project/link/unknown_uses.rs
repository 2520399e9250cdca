//! Marks the modules and the templates that something which is not understood may use.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::project::graph::{FolderId, FolderKind, Graph, Relation, UnknownUser};
use crate::project::unknown::{UnknownUse, Used};
use crate::system::paths::RealPath;

pub(super) fn mark(graph: &mut Graph, mut uses: Vec<UnknownUse>) {
    if uses.is_empty() {
        return;
    }
    let templates = graph.units.iter().filter(|node| node.stack_use.is_some());
    let templates = templates.filter_map(|node| Some((node.unit.path.parent()?, node.folders[0])));
    let mut marks = fitting(&uses, Used::Template, templates);
    // Other `values` may give the template another module.
    let mut seen = HashSet::default();
    for node in marks.iter().filter_map(|(id, _)| graph.unit_of(*id)).filter(|node| seen.insert(&node.unit.path)) {
        let text = node.unit.document.blocks("terraform").map(|block| node.unit.document.text.str(block.body()));
        let computed = text.filter(|text| text.contains("values"));
        uses.extend(computed.flat_map(|text| UnknownUse::in_text(&text, &node.unit.path.as_path().into())));
    }
    let modules = graph.ids().filter(|&id| graph[id].kind == FolderKind::Plain && !graph[id].members.is_empty());
    let aliases = graph.aliases.iter().map(|(path, id)| (path.as_path(), *id));
    marks.extend(fitting(&uses, Used::Module, modules.map(|id| (graph[id].directory.as_path(), id)).chain(aliases)));

    while let Some((id, user)) = marks.pop() {
        if graph[id].unknown_user.as_ref().is_some_and(|known| known.names_it || !user.names_it) {
            continue;
        }
        // Nothing is followed through a module that only units use, so its calls get the mark too.
        if !graph[id].is_live {
            marks.extend(graph.children(id).map(|child| (child, user.clone())));
        }
        graph[id].unknown_user = Some(user);
    }
    // An entry that a unit's folder writes into its local module reaches all who use that.
    for id in graph.ids() {
        let base = graph[id].base.filter(|base| base.relation == Relation::Amended && graph[id].unknown_user.is_none());
        if let Some(base) = base {
            graph[id].unknown_user = graph[base.folder].unknown_user.clone();
        }
    }
}

fn fitting<'g>(
    uses: &[UnknownUse],
    used: Used,
    candidates: impl Iterator<Item = (&'g Path, FolderId)>,
) -> Vec<(FolderId, UnknownUser)> {
    let all: Vec<_> = candidates.collect();
    let mut by_name = HashMap::<_, Vec<_>>::default();
    all.iter().for_each(|each| by_name.entry(each.0.file_name().unwrap_or_default()).or_default().push(*each));

    let (mut found, mut tried) = (Vec::new(), HashMap::<_, HashSet<_>>::default());
    for each in uses.iter().filter(|each| each.used == used) {
        // Thousands of units may have one pattern. Two with different exceptions leave none.
        let exceptions = tried.entry(each.pattern.as_str()).or_default();
        if exceptions.len() == 2 || !exceptions.insert(each.except.as_deref()) {
            continue;
        }
        let real = each.pattern.exact().and_then(|path| path.real_path().ok());
        let name = real.as_deref().and_then(Path::file_name).or_else(|| each.pattern.name().map(OsStr::new));
        let candidates = name.map_or(Some(&all), |name| by_name.get(name)).into_iter().flatten();
        for &(path, id) in candidates {
            if each.except.as_deref() != Some(path) && (each.pattern.fits(path) || real.as_deref() == Some(path)) {
                found.push((id, UnknownUser { file: Arc::clone(&each.by), names_it: name.is_some() }));
            }
        }
    }
    found.reverse();
    found
}
