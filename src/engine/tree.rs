//! A module, and the local modules that it calls.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::session::{Files, Session};
use crate::problem::Problem;
use crate::terraform::ModuleCall;

/// Modules that each call the next one twice have more calls than anyone could plan.
const MOST_CALLS: usize = 20_000;

#[derive(Default)]
pub(super) struct Tree {
    /// By directory. The root is first.
    pub nodes: IndexMap<PathBuf, Node>,
    pub remote_calls: Vec<String>,
    /// Calls of a local module that is missing, or outside the boundary.
    pub broken_calls: Vec<String>,
}

pub(super) struct Node {
    pub files: Files,
    pub calls: Vec<String>,
}

pub(super) fn child_call(parent: &str, name: &str) -> String {
    format!("{parent}{}module.{name}", if parent.is_empty() { "" } else { "." })
}

/// By name. An override file's block counts only if it gives the call another source.
fn calls_in_force(files: &Files) -> IndexMap<String, ModuleCall> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| file.name.is_override());
    let mut by_name = IndexMap::new();
    for call in files.iter().flat_map(|file| file.module_calls()) {
        if call.source.is_some() || !by_name.contains_key(&call.name) {
            by_name.insert(call.name.clone(), call);
        }
    }
    by_name
}

impl Tree {
    /// Calls that lead out of `boundary` are not followed.
    pub fn explore(session: &Session, root: &Path, boundary: Option<&Path>, is_shared: bool) -> Result<Self, Problem> {
        let mut tree = Self::default();
        let mut pending = VecDeque::from([(vec![root.to_owned()], String::new())]);
        for _ in 0..MOST_CALLS {
            let Some((lineage, call)) = pending.pop_front() else { break };
            let Some(directory) = lineage.last() else { continue };
            let node = match tree.nodes.entry(directory.clone()) {
                indexmap::map::Entry::Occupied(known) => known.into_mut(),
                indexmap::map::Entry::Vacant(new) => {
                    new.insert(Node { files: session.code(directory, is_shared)?, calls: Vec::new() })
                }
            };
            node.calls.push(call.clone());

            for (name, module_call) in calls_in_force(&node.files) {
                let child = module_call.local_module(directory);
                let is_reachable = |child: &PathBuf| {
                    child.is_dir()
                        && !lineage.contains(child)
                        && boundary.is_none_or(|boundary| child.starts_with(boundary))
                };
                match child {
                    None => tree.remote_calls.push(child_call(&call, &name)),
                    Some(child) if is_reachable(&child) => {
                        pending.push_back(([lineage.as_slice(), &[child]].concat(), child_call(&call, &name)))
                    }
                    Some(_) => tree.broken_calls.push(child_call(&call, &name)),
                }
            }
        }
        tree.broken_calls.extend(pending.into_iter().take(1).map(|(_, call)| call));
        session.record_unfollowed(tree.remote_calls.iter().cloned());
        Ok(tree)
    }
}
