//! What a plan destroys that holds data. Its block may be gone, so the walk would not come across it.

use crate::engine::{Action, Analysis, BlockName, Cause, Log, NoteKind, Place, Proposal, Subject};
use crate::language::lifecycle::Lifecycle;
use crate::project::{FolderId, Graph};
use crate::rules::{Decision, Rule, RuleState};

/// Returns the findings for those that have no block to protect.
pub fn report(analysis: &Analysis, log: &mut Log) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for &(root, destroyed, has_block) in analysis.placement.iter().flat_map(|placement| &placement.destroyed) {
        let Some(rules) = analysis.rules(analysis.focus.settings(root), log) else { continue };
        let mut about = rules.about(destroyed.address.block.resource.resource_type());
        let Some((rule, state)) = about.find(|(rule, _)| rule.id == Rule::STATEFUL) else { continue };
        let (directory, is_selected) = (analysis.graph[root].directory.clone(), state == RuleState::Named);
        log.note(None, NoteKind::LosesData { destroyed: destroyed.clone(), root: directory, is_selected });
        if is_selected
            && !has_block
            && let Some(place) = place_of(analysis.graph, root)
        {
            let subject = Subject { place, block: BlockName::Resource(destroyed.address.block.clone()), extent: 0..0 };
            let (cause, action) = (Cause::Destroyed(vec![destroyed.clone()]), Action::decide(Decision::RestoreBlock));
            proposals.push(Proposal::new(root, rule, subject, Lifecycle::setting(rule.sets()), cause, action));
        }
    }
    proposals
}

fn place_of(graph: &Graph, root: FolderId) -> Option<Place> {
    if let Some(node) = graph.unit_of(root) {
        return Some(Place::of_reported(&node.reported_at));
    }
    let file = &graph[root].members.first()?.file;
    Some(Place::new(&file.path, &file.document.text, &(0..0)))
}
