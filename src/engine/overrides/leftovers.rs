//! What is left of a unit's earlier overrides: files in its caches, and blocks that an included file has too.

use crate::config::terragrunt::{Duplicate, duplicates};
use crate::engine::analysis::Analysis;
use crate::engine::cause::Cause;
use crate::engine::log::Log;
use crate::engine::place::{BlockName, Subject};
use crate::engine::proposal::{Action, Proposal, RuleOrCheck};
use crate::language::address::{Address, ModulePath};
use crate::language::lifecycle::Lifecycle;
use crate::project::{ReportedAt, UnitNode};
use crate::rules::{Check, Decision};
use crate::write::Change;

pub fn leftovers_in_units(analysis: &Analysis, log: &mut Log) -> Vec<Proposal> {
    let mut all = Vec::new();
    for node in analysis.focus.units.iter().map(|unit| &analysis.graph.units[unit.0]) {
        let proposals =
            duplicates(&node.unit).into_iter().map(|each| of_duplicate(node, &each)).chain(of_leftovers(node));
        all.extend(proposals.filter(|proposal| {
            let RuleOrCheck::Check(check) = proposal.rule_or_check else { return true };
            !node.unit.skips.iter().any(|skip| skip.names(check.id)) && analysis.is_on(proposal.folder, check, log)
        }));
    }
    all
}

fn of_duplicate(node: &UnitNode, Duplicate { own, parent, is_needless }: &Duplicate) -> Proposal {
    let (name, text) = (own.block.name.clone(), own.block.document.text.clone());
    let reported_at = ReportedAt { path: own.block.file.clone(), text, span: own.item().header(), is_heredoc: false };
    // Other units are made from the same template, and may include another file.
    let action = if *is_needless && node.stack_use.is_none() {
        Action::Change(vec![Change::DeleteGenerateBlock(name.clone())])
    } else {
        Action::decide(Decision::RenameBlock)
    };
    let subject = Subject::of_reported(&reported_at, BlockName::Generate(name.clone()));
    let cause = Cause::Duplicate { name, parent: parent.to_path_buf() };
    Proposal::new(node.folders[0], Check::STALE_OVERRIDE, subject, Lifecycle::default(), cause, action)
}

fn of_leftovers(node: &UnitNode) -> Option<Proposal> {
    let file = &node.leftovers.first()?.file;
    let first = file.file.resources.first();
    let block = match first {
        Some(first) => BlockName::Resource(Address { module: ModulePath::ROOT, resource: first.address.clone() }),
        None => BlockName::Generate(file.name().to_owned()),
    };
    let lifecycle = first.map(|first| file.lifecycle(first)).unwrap_or_default();
    let cause = Cause::Leftovers(node.leftovers.iter().map(|leftover| leftover.path.clone()).collect());
    let (subject, action) = (Subject::of_reported(&node.reported_at, block), Action::Change(vec![Change::ClearCaches]));
    Some(Proposal::new(node.folders[0], Check::LEFTOVER_OVERRIDE, subject, lifecycle, cause, action))
}
