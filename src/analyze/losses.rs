//! What a plan destroys that holds data. Its block may be gone, so no task would come across it.

use std::sync::Arc;

use super::facts::{
    Action, BlockName, Cause, Decision, Judgement, NoteKind, Observations, Place, Proposal, RuleOrCheck, Subject,
};
use super::focus::Focus;
use crate::project::{FolderId, Graph};
use crate::rules::{Rule, RuleState};

/// Returns the findings for those that have no block to protect.
pub(super) fn report(focus: &Focus, observations: &mut Observations) -> Vec<Judgement> {
    let mut judgements = Vec::new();
    for &(root, destroyed, has_block) in focus.placement.iter().flat_map(|placement| &placement.destroyed) {
        let Some(rules) = focus.rules(focus.settings(root), observations) else { continue };
        let mut about = rules.about(destroyed.block.resource.resource_type());
        let Some((rule, state)) = about.find(|(rule, _)| rule.id == Rule::STATEFUL) else { continue };
        let (directory, is_selected) = (focus.graph[root].directory.clone(), state == RuleState::Named);
        observations.note(None, NoteKind::LosesData { destroyed: destroyed.clone(), root: directory, is_selected });
        if is_selected
            && !has_block
            && let Some(place) = place_of(focus.graph, root)
        {
            let subject = Subject { place, block: BlockName::Resource(destroyed.block.clone()), extent: 0..0 };
            let (rule_or_check, cause) =
                (RuleOrCheck::Rule(Arc::clone(rule)), Cause::Destroyed(vec![destroyed.clone()]));
            let proposal = Proposal::new(rule_or_check, subject, cause, Action::Decide(Decision::RestoreBlock));
            judgements.push(Judgement::of(root, vec![Proposal { set: rule.sets(), ..proposal }]));
        }
    }
    judgements
}

fn place_of(graph: &Graph, root: FolderId) -> Option<Place> {
    if let Some(node) = graph.unit_of(root) {
        return Some(Place::of_reported(&node.reported_at));
    }
    let file = &graph[root].members.first()?.file;
    Some(Place::new(&file.path, &file.document.text, &(0..0)))
}
