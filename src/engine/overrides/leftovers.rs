//! What is left of a unit's earlier overrides: files in its caches, and blocks that an included file has too.

use crate::commands::request::Task;
use crate::config::terragrunt::{Duplicate, duplicates};
use crate::engine::log::Observations;
use crate::engine::place::{BlockName, Subject};
use crate::engine::proposal::{Action, Cause, Decision, Held, Judgement, Proposal, RuleOrCheck};
use crate::language::address::{Address, ModulePath};
use crate::project::focus::Focus;
use crate::project::{ReportedAt, UnitNode};
use crate::rules::Check;

pub fn report(focus: &Focus, observations: &mut Observations) -> Vec<Judgement> {
    let mut judgements = Vec::new();
    if matches!(focus.question.task, Task::Init(_)) {
        return judgements;
    }
    for node in focus.units.iter().map(|unit| &focus.graph.units[unit.0]) {
        let root = node.folders[0];
        let mut proposals: Vec<_> = duplicates(&node.unit).iter().map(|each| of_duplicate(node, each)).collect();
        proposals.extend(of_leftovers(node));
        proposals.retain(|proposal| {
            let RuleOrCheck::Check(check) = proposal.rule_or_check else { return true };
            !node.unit.skips.iter().any(|skip| skip.names(check.id))
                && focus.rules(focus.settings(root), observations).is_some_and(|rules| !rules.disables(check))
        });
        if !proposals.is_empty() {
            let obstacle = focus.unit_obstacle(root, node);
            judgements.push(Judgement { obstacle, ..Judgement::of(root, proposals) });
        }
    }
    judgements
}

fn of_duplicate(node: &UnitNode, Duplicate { own, parent, is_needless }: &Duplicate) -> Proposal {
    let (name, text) = (own.block.name.clone(), own.block.document.text.clone());
    let reported_at = ReportedAt { path: own.block.file.clone(), text, span: own.item().header(), is_heredoc: false };
    // Other units are made from the same template, and may include another file.
    let action = if *is_needless && node.stack_use.is_none() {
        Action::DeleteBlock(name.clone())
    } else {
        Action::Decide(Decision::RenameBlock)
    };
    let subject = Subject::of_reported(&reported_at, BlockName::Generate(name.clone()));
    let cause = Cause::Duplicate { name, parent: parent.to_path_buf() };
    Proposal::new(RuleOrCheck::Check(Check::STALE_OVERRIDE), subject, cause, action)
}

fn of_leftovers(node: &UnitNode) -> Option<Proposal> {
    let file = &node.leftovers.first()?.file;
    let first = file.file.resources.first();
    let block = match first {
        Some(first) => BlockName::Resource(Address { module: ModulePath::ROOT, resource: first.address.clone() }),
        None => BlockName::Generate(file.name().to_owned()),
    };
    let Held { entries: paths, flags: set } = first.map(|first| Held::by(file, first)).unwrap_or_default();
    let cause = Cause::Leftovers(node.leftovers.iter().map(|leftover| leftover.path.clone()).collect());
    let (rule_or_check, subject) =
        (RuleOrCheck::Check(Check::LEFTOVER_OVERRIDE), Subject::of_reported(&node.reported_at, block));
    Some(Proposal { paths, set, ..Proposal::new(rule_or_check, subject, cause, Action::ClearLeftovers) })
}
