//! What the choice of Terragrunt files means for the findings.

use super::finding::{Finding, Remedy, Status, Written};
use super::place::{BlockName, Subject};
use super::proposal::{Cause, RuleOrCheck};
use crate::language::address::Address;
use crate::project::{Graph, UnitId};
use crate::rules::Check;
use crate::write::destinations::shared_override::Arrangement;

pub fn apply_arrangement(graph: &Graph, arrangement: &Arrangement, findings: &mut Vec<Finding>) {
    findings.extend(arrangement.folded.iter().filter_map(|&unit| folding(graph, unit)));
    for finding in findings {
        let Some(unit) = finding.unit else { continue };
        if let Some(obstacle) = arrangement.refused.get(&unit).cloned() {
            let adds = matches!(
                finding.remedy,
                Remedy::Write(Written::Override | Written::OtherList { .. } | Written::OwnList)
            );
            finding.remedy = if adds { Remedy::CannotIgnore(obstacle) } else { Remedy::CannotEdit(obstacle) };
            (finding.status, finding.targets) = (Status::Manual, Vec::new());
        } else if let Some(&parent) = arrangement.parents.get(&unit) {
            finding.targets.push(parent.to_owned());
            if arrangement.sharing.contains(&unit) && matches!(finding.remedy, Remedy::Write(Written::Override)) {
                finding.remedy = Remedy::Write(Written::SharedOverride(parent.to_owned()));
            }
        }
    }
}

/// No file changes without a finding that says why.
fn folding(graph: &Graph, unit: UnitId) -> Option<Finding> {
    let node = &graph.units[unit.0];
    let (folder, ours) =
        node.folders.iter().map(|&id| &graph[id]).find_map(|folder| Some((folder, &folder.ours()?.file)))?;
    let first = ours.file.resources.first()?;
    let address =
        Address { module: folder.paths.first().cloned().unwrap_or_default(), resource: first.address.clone() };
    Some(Finding {
        rule_or_check: RuleOrCheck::Check(Check::UNSHARED_OVERRIDE),
        subject: Subject::of_reported(&node.reported_at, BlockName::Resource(address)).into(),
        paths: ours.added(first),
        set: ours.flags(first),
        cause: Cause::Evident,
        sources: Vec::new(),
        remedy: Remedy::Write(Written::Override),
        status: Status::Fixable,
        targets: vec![node.unit.path.clone()],
        unit: Some(unit),
        fixes: Vec::new(),
    })
}
