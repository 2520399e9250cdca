//! Why there is a finding.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::adoption::adopted;
use super::planned;
use super::words::Words;
use crate::config::overrides::ListChange;
use crate::config::terraform::FileLine;
use crate::engine::{
    AddressInRoot, Advice, BlockName, Cause, EntryFault, Finding, Grounds, MaskingEntry, Remedy, RuleOrCheck,
    Staleness, Status,
};
use crate::language::syntax::{AttrPath, joined};
use crate::plan::ChangeOrigin;
use crate::report::model::{Cost, WordedFinding, listed, sentences};
use crate::rules::Decision;
use crate::system::prose::some_of;
use crate::write::{Change, Operation};

pub const COST_OF_AN_ENTRY: &str =
    "Your own edits to what is ignored have no effect, and a rebuild goes back to the code's value.";
const MOST_CAUSES: usize = 2;

impl Words<'_> {
    pub(super) fn finding(self, finding: Finding) -> WordedFinding {
        let list = joined(&finding.lifecycle.paths);
        let message = message(self, &finding, &list);
        let instances = self.instances(&finding.cause);
        WordedFinding {
            rule: finding.rule_or_check.id().to_owned(),
            beside_change: if instances.is_empty() { String::new() } else { beside_change(&finding, &message) },
            instances,
            message,
            cause: self.cause(&finding.grounds).filter(|_| !matches!(finding.cause, Cause::Adopted { .. })),
            help: self.remedy(&finding, &list),
            offers: if let Remedy::Decide(advice) = &finding.remedy { self.offers(advice, &list) } else { Vec::new() },
            cost: cost(&finding),
            subject: finding.subject,
            attribute: finding.grounds.attribute,
            lifecycle: finding.lifecycle,
            status: finding.status,
            evidence: finding.grounds.values,
            fixes: finding.fixes,
        }
    }

    /// Another resource says more than the arguments and the values that lead to it.
    fn cause(self, Grounds { resources, arguments, values, .. }: &Grounds) -> Option<String> {
        let named = |all: &[(String, FileLine)]| {
            let first = all.iter().take(MOST_CAUSES).map(|(name, at)| format!("{name} at {}", self.line(at)));
            first.collect::<Vec<_>>().join(" and ")
        };
        match (resources.is_empty(), arguments.is_empty(), values.is_empty()) {
            (false, ..) => Some(named(resources)),
            (true, false, false) => Some(format!("{}, with values from {}", named(arguments), self.places(values))),
            (true, false, true) => Some(named(arguments)),
            (true, true, false) => Some(format!("the values in {}", self.places(values))),
            (true, true, true) => None,
        }
    }

    fn instances(self, cause: &Cause) -> Vec<AddressInRoot> {
        match cause {
            Cause::Planned { changed: all, .. } | Cause::Deleted(all) => all.iter().cloned().collect(),
            Cause::Adopted { root, address, .. } => vec![self.in_root(root, address)],
            Cause::Destroyed(all) => {
                all.iter().map(|each| AddressInRoot { directory: None, address: each.address.to_string() }).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn beside_change(finding: &Finding, message: &str) -> String {
    let reason = if let RuleOrCheck::Rule(rule) = &finding.rule_or_check { rule.reason.as_str() } else { "" };
    match &finding.cause {
        Cause::Planned { differences, instances, .. } => {
            let conflicts = differences.iter().any(|each| each.origin == ChangeOrigin::Conflict);
            let conflict = if conflicts { "Each apply undoes the other." } else { "" };
            let hidden = differences.iter().map(planned::also_hidden).collect::<String>();
            // An offer to ignore says its reach itself.
            let reach = if finding.status == Status::Fixed { reach(finding, *instances) } else { String::new() };
            sentences([reason, conflict, hidden.trim_start(), &reach])
        }
        Cause::Adopted { is_unset: true, .. } => message.to_owned(),
        Cause::Deleted(_) => "It was deleted outside Terraform.".to_owned(),
        _ => reason.to_owned(),
    }
}

/// Empty if the block has one instance, or if the cure is no entry.
fn reach(finding: &Finding, instances: usize) -> String {
    let is_ruled_out = matches!(&finding.remedy, Remedy::Decide(Advice { command: None, .. }));
    if instances > 1 && !is_ruled_out {
        format!("An entry reaches all {instances} instances of this block.")
    } else {
        String::new()
    }
}

fn cost(finding: &Finding) -> Option<Cost> {
    let Remedy::Write(changes, _) = &finding.remedy else { return None };
    // A rule's cost is that of all that it ignores, and a plan may have it write a single key.
    let is_of_a_key = matches!(&finding.cause, Cause::Planned { differences, .. } if differences.iter().any(|each| each.is_foreign_key));
    if matches!(&finding.rule_or_check, RuleOrCheck::Rule(rule) if rule.cost.is_some() && !is_of_a_key) {
        return Some(Cost::OfTheRule);
    }
    let mut arguments = changes.iter().filter_map(Change::argument);
    arguments.any(|change| matches!(change.operation, Operation::Add(_))).then_some(Cost::OfAnEntry)
}

fn message(words: Words, finding: &Finding, list: &str) -> String {
    match &finding.cause {
        Cause::Evident => match &finding.rule_or_check {
            RuleOrCheck::Rule(rule) => rule.reason.clone(),
            RuleOrCheck::Check(check) => check.summary.to_owned(),
        },
        Cause::Asked(None) if finding.status == Status::Manual => "This block is left as it is.".to_owned(),
        Cause::Asked(reason) => reason.clone().unwrap_or_else(|| "Asked for on the command line.".to_owned()),
        Cause::Stale(reasons) => {
            let is_refreshed = finding.status == Status::Fixed;
            reasons.iter().map(|reason| staleness(reason, is_refreshed)).collect::<Vec<_>>().join(" ")
        }
        Cause::Leftovers(files) => {
            let verb = if finding.status == Status::Fixed { "was" } else { "is" };
            let files: Vec<_> = files.iter().map(|file| words.path(file)).collect();
            format!("An override whose block is gone {verb} still in force in Terragrunt's cache: {}.", files.join(", "))
        }
        Cause::Duplicate { name, parent } => {
            format!("{} has a generate \"{name}\" too, and Terragrunt refuses two blocks of one name.", words.path(parent))
        }
        Cause::Orphan { file } => {
            format!("{file} overrides this resource, which the module does not have. The unit cannot plan.")
        }
        Cause::Deleted(instances) => {
            let addresses: IndexSet<_> = instances.iter().map(|each| &each.address).collect();
format!("{} was deleted outside Terraform, and the plan creates it again.", some_of(&addresses.into_iter().collect::<Vec<_>>()))
        }
        Cause::Obsolete(rule) => {
            format!("The comment says that the rule {} added {list}, but that rule no longer applies here.", rule.id)
        }
        Cause::Planned { differences, .. }
            if let RuleOrCheck::Rule(rule) = &finding.rule_or_check
                && let Remedy::Decide(Advice { decision: Decision::Cure(_), .. }) = &finding.remedy =>
        {
            let changes: Vec<_> = differences.iter().map(planned::change_alone).collect();
            format!("{} {}", rule.reason, changes.join(" "))
        }
        Cause::Planned { differences, instances, .. } => {
            sentences([planned::changes(differences), reach(finding, *instances)])
}
        Cause::Adopted { difference, is_unset, .. } => adopted(difference, *is_unset, finding.status == Status::Fixed),
        Cause::Masked { entries, roots } => masked(words, list, entries, roots),
        Cause::IgnoresAll => {
            "Terraform creates and destroys this resource, but never applies a change to it.".to_owned()
        }
        Cause::Shadowed { winner } => {
            format!("The list in {winner} replaces the earlier one, so {list} is no longer ignored.")
        }
        Cause::DroppedArgument { name, file } => format!("Terraform silently drops {name} from the override file {file}, so it has no effect."),
        Cause::OnModuleCall => "A module call cannot take ignore_changes, prevent_destroy or create_before_destroy, so this configuration does not validate.".to_owned(),
        Cause::Destroyed(instances) => {
            let verb = if instances.iter().all(|each| each.is_replaced) { "replaces" } else { "destroys" };
            format!("The plan {verb} {}.", some_of(&instances.iter().map(|each| &each.address).collect::<Vec<_>>()))
        }
        Cause::Undeclared => {
            format!("The imported resource has values for {list}, which the block does not set. A rebuild would get other values.")
        }
        Cause::Entries(faults) => {
            let sentences: IndexSet<_> =
                faults.iter().map(|(path, fault)| entry_fault(path, fault, &finding.subject.block)).collect();
            sentences.into_iter().collect::<Vec<_>>().join(" ")
        }
    }
}

fn masked(words: Words, list: &str, entries: &BTreeSet<MaskingEntry>, roots: &BTreeSet<PathBuf>) -> String {
    let named = |entry: &MaskingEntry| {
        let (MaskingEntry::Own { is_all, .. } | MaskingEntry::OfModule { is_all, .. }) = entry;
        let name = if *is_all { "`ignore_changes = all`" } else { "ignore_changes" };
        match entry {
            MaskingEntry::Own { at, .. } => format!("{name} at {}:{}", words.path(&at.file), at.line),
            MaskingEntry::OfModule { file, line, .. } => format!("the module's own {name}, at its {file}:{line}"),
        }
    };
    let entries = some_of(&entries.iter().map(named).collect::<Vec<_>>());
    let roots: Vec<_> = roots.iter().map(|root| words.path(root)).collect();
    let place = if roots == ["."] { String::new() } else { format!(" in {}", some_of(&roots)) };
    format!("This edit to {list} will not be applied{place}, because of {entries}.")
}

fn staleness(staleness: &Staleness, is_refreshed: bool) -> String {
    match staleness {
        Staleness::Source(source) => format!("The source is now {source}."),
        Staleness::UnseenSource(source) => {
            format!(
                "The source is now {source}, which the override was not made for. If that code ignores more, the override drops it."
            )
        }
        Staleness::Branch(source) => {
            format!("{source} names a branch, so its stamp has to say that the code can change.")
        }
        Staleness::NotFromUnit(address) => format!("No file of the unit declares {address} any more."),
        Staleness::CopyBehind(source) if is_refreshed => {
            format!("The call's comment names {source}, and the copy is now of that version.")
        }
        Staleness::CopyBehind(source) => {
            format!("The call's comment names {source}, but its copy is of another version.")
        }
        Staleness::Gone { address, held } => {
            format!("The module no longer has {address}, so its entries go: {}.", listed(held))
        }
        Staleness::ProtectedGone(address) => format!(
            "The module no longer has {address}, which prevent_destroy protects. Without its block, a plan destroys it."
        ),
        Staleness::Moved { from, to } => format!("The module moved {from} to {to}."),
        Staleness::Lost { address, held } => {
            format!("The module no longer has {address} here, and its entries cannot follow it: {}.", listed(held))
        }
        Staleness::Scattered { address, held } => {
            format!(
                "The module moves single instances of {address} elsewhere, and its entries cannot follow them: {}.",
                listed(held)
            )
        }
        Staleness::Relocated(address) => format!("The code of {address} is now in another folder."),
        Staleness::List(ListChange { address, missing, gone }) => {
            let mut sentences = Vec::new();
            if !missing.is_empty() {
                let effect = if is_refreshed { "so the override repeats that" } else { "which the override drops" };
                sentences.push(format!("The module now ignores {} on {address}, {effect}.", joined(missing)));
            }
            if !gone.is_empty() {
                sentences.push(format!("The module no longer has or ignores {} on {address}.", joined(gone)));
            }
            sentences.join(" ")
        }
        Staleness::Drops { file, address, path } => {
            format!("{file} ignores {path} on {address}, which the override drops.")
        }
        Staleness::Outranked(file) if is_refreshed => format!("The override is now applied after {file}."),
        Staleness::Outranked(file) => format!("{file} is applied after the override."),
    }
}

fn entry_fault(path: &AttrPath, fault: &EntryFault, block: &BlockName) -> String {
    match fault {
        EntryFault::Under(parent) => format!("{path} is under {parent}, which is listed too."),
        EntryFault::Twice => format!("{path} is listed twice."),
        EntryFault::Quoted => format!("Quotes around {path} are deprecated."),
        EntryFault::Computed => format!("{path} is computed by the provider, so ignoring it has no effect."),
        EntryFault::IgnoresNothing => format!("{path} ignores nothing."),
        EntryFault::Misread => format!("Terraform misreads {path}, and may ignore more than it names."),
        EntryFault::Rejected(refusal) => match block {
            BlockName::Resource(address) => {
                format!("Terraform rejects {path} on {}: {refusal}.", address.resource.resource_type())
            }
            _ => format!("Terraform rejects {path}: {refusal}."),
        },
    }
}
