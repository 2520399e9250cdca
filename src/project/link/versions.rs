//! Gives each folder the provider versions of every whole configuration that it is a part of.
//!
//! Constraints gather upwards from the called modules into each root, and the roots' results spread
//! downwards again. Each edge is followed once in each direction.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use crate::config::terraform::{Configuration, Constraints};
use crate::project::graph::{Folder, FolderId, Graph};

/// For each folder, by its position.
pub(super) fn configurations(graph: &Graph) -> Vec<Vec<Arc<Configuration>>> {
    let order = callees_first(graph);
    let mut whole: Vec<_> = graph.folders.par_iter().map(own_constraints).collect();
    let mut below = vec![Constraints::default(); whole.len()];
    let mut is_called = vec![false; whole.len()];
    for &id in &order {
        graph.children(id).for_each(|child| below[id.0].narrow(&whole[child.0]));
        whole[id.0].narrow(&below[graph.caller_for(id).0]);
        users_edges(graph, id).for_each(|used| is_called[used.0] = true);
    }

    // Thousands of roots have a few configurations between them, and a folder holds each once.
    let mut distinct: IndexSet<Arc<Configuration>> = IndexSet::new();
    let (mut positions, mut all) = (vec![BTreeSet::new(); whole.len()], vec![Vec::new(); whole.len()]);
    for &id in order.iter().rev() {
        let mut own = std::mem::take(&mut positions[id.0]);
        if !is_called[id.0] || graph[id].has_own_lock {
            let configurations = of_root(&graph[id], std::mem::take(&mut whole[id.0]));
            own.extend(configurations.map(|each| distinct.insert_full(Arc::new(each)).0));
        }
        users_edges(graph, id).for_each(|used| positions[used.0].extend(&own));
        all[id.0] = own.into_iter().map(|position| Arc::clone(&distinct[position])).collect();
    }
    all
}

fn users_edges(graph: &Graph, id: FolderId) -> impl Iterator<Item = FolderId> {
    graph.children(id).chain(graph.stand_in(id))
}

fn own_constraints(folder: &Folder) -> Constraints {
    let mut constraints = Constraints::of(&folder.members.iter().map(|member| &*member.file).collect::<Vec<_>>());
    if folder.unread_constraints.is_some() {
        constraints.unread.clone_from(&folder.unread_constraints);
    }
    constraints
}

fn of_root(root: &Folder, mut constraints: Constraints) -> impl Iterator<Item = Configuration> {
    if let Some(lock) = root.lock.as_ref().filter(|lock| lock.content.is_err()) {
        constraints.unread = Some(lock.path.as_path().into());
    }
    constraints.configurations(root.lock.as_ref().and_then(|lock| lock.content.clone().ok()))
}

/// The live folders, each after all that it uses, as far as cycles allow. Calls can nest too deeply to recurse.
fn callees_first(graph: &Graph) -> Vec<FolderId> {
    let (mut order, mut is_entered) = (Vec::new(), vec![false; graph.folders.len()]);
    let mut pending: Vec<_> = graph.ids().filter(|&id| graph[id].is_live).map(|id| (id, false)).collect();
    while let Some((id, is_leaving)) = pending.pop() {
        if is_leaving {
            order.push(id);
        } else if !std::mem::replace(&mut is_entered[id.0], true) {
            pending.push((id, true));
            pending.extend(users_edges(graph, id).map(|used| (used, false)));
        }
    }
    order
}
