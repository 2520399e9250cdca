//! Why there is a finding, and what is written or has to be decided.

use indexmap::IndexSet;

use super::planned::{self, hesitation};
use super::words::{self, Words, protected};
use crate::config::overrides::ListChange;
use crate::engine::finding::{Remedy, Status, Written};
use crate::engine::place::BlockName;
use crate::engine::proposal::{Cause, Decision, EntryFault, Held, RepairStep, RuleOrCheck, Staleness};
use crate::language::lifecycle::spelled;
use crate::language::syntax::{AttrPath, joined};
use crate::project::CodeDoubt;
use crate::report::model::{Finding, capitalized, listed, request};
use crate::rules::Hold;

impl Words<'_> {
    pub fn finding(self, finding: crate::engine::finding::Finding) -> Finding {
        let list = joined(&finding.paths);
        let mut message = message(self, &finding, &list);
        if !finding.sources.is_empty() {
            message += &format!(" That follows from {}.", self.places(&finding.sources));
        }
        Finding {
            rule: finding.rule_or_check.id().to_owned(),
            message,
            help: match &finding.remedy {
                Remedy::Write(written) => what_is_written(self, written, &finding, &list),
                Remedy::Decide(decision) => self.decision(decision, &finding.rule_or_check, &list),
                Remedy::CannotIgnore(obstacle) => {
                    format!("To {}: {}", request(&finding.paths, &finding.set), self.obstacle(obstacle))
                }
                Remedy::CannotEdit(obstacle) => format!("To make this change: {}", self.obstacle(obstacle)),
            },
            subject: finding.subject,
            paths: finding.paths,
            set: finding.set,
            status: finding.status,
            evidence: finding.sources,
            fixes: finding.fixes,
        }
    }

    fn decision(self, decision: &Decision, rule_or_check: &RuleOrCheck, list: &str) -> String {
        match decision {
            Decision::Held(hold) => self.hold(hold, list),
            Decision::FetchNewCode => "Run `tfsteady fix --fetch` before the next plan, to refresh it from the new code.".to_owned(),
            Decision::ConfirmLoss(CodeDoubt::Incomplete) => "That is by Terragrunt's cache, which may lack a file. Run `tfsteady fix --fetch`, to refresh the override from a download.".to_owned(),
            Decision::ConfirmLoss(CodeDoubt::MovedTag) => "That is by Terragrunt's cache, which may be of a tag that has moved since. Delete the cache, and run `tfsteady fix --fetch`.".to_owned(),
            Decision::ConfirmLoss(CodeDoubt::Leftover(file)) => format!("{} stays in force though no block generates it, so a plan here still has the resource. Put that block back, or delete the file and run `tfsteady fix`.", self.path(file)),
            Decision::RenameBlock => "Delete this block if the other one will do. Otherwise give it another name and a path that sorts later, such as zzz_tfsteady_override.tf. Then run `tfsteady fix`.".to_owned(),
            Decision::RefreshUnit(file) => format!("Run `tfsteady fix` on {} before its next plan, to refresh its override.", self.path(file)),
            Decision::EditedCopy(file) => format!("{} was changed by hand, so the copy is not replaced. Undo that change and run `tfsteady fix --fetch`, or put the old version back in the comment.", self.path(file)),
            Decision::FollowByHand => {
                "Add its entries and settings where the resource is now. Then delete its old block from the override, and run `tfsteady fix`.".to_owned()
            }
            Decision::KeepOrRelease(command, reach) => format!(
                "Put the old version back, or move the data first. If the resource may be destroyed, run: {}", self.command(command, *reach)),
            Decision::MoveToOwnBlock => "Move it into the resource's own block. In a module that is not yours, that takes a fork.".to_owned(),
            Decision::WriteOnResources { command, reach, is_local } => format!(
                "Take it out. To write it on the module's resources{}, run: {}", if *is_local { ", for all its callers" } else { "" }, self.command(command, *reach)),
            Decision::SetsTag { place, by_provider } => {
                let effect = if *by_provider { "If the provider ignored it, every plan would try to set it again" } else { "If it were ignored, an edit to it would no longer be applied" };
                format!("The configuration sets {list} itself, at {}:{}. {effect}. Take it out of the code first, or leave it managed.", self.path(&place.file), place.location.line)
            }
            Decision::LiteralStar => format!("Terraform takes the * in {list} literally, so the entry would ignore nothing. Only the aws provider knows prefixes. Name each key."),
            Decision::RestoreBlock => "prevent_destroy cannot protect a resource whose block is deleted or out of reach. If the data is needed, put the block back, or keep the resource with a `moved` or `removed` block.".to_owned(),
            Decision::ProtectOrApply(command, reach) => format!("If the data is needed, do not apply this plan. To make such a plan fail, run: {}", self.command(command, *reach)),
            Decision::NoPlaceholder => "Terraform passes over an empty list in an override, so tfsteady would list `id`, which this type is not known to have. Pass --schema if it does. Otherwise `add` another entry first.".to_owned(),
            Decision::RemoveOrphan => "Delete the block from the override, or give it the name that the resource has now.".to_owned(),
            Decision::ListAttributes => "List the attributes that really drift, so that the rest is managed again.".to_owned(),
            Decision::Repeat { winner } => format!("Repeat {list} in {winner}, or take it out of the list that is replaced."),
            Decision::SetValues => "Set the ones that matter in the block. `terraform plan` prints their values, and so does `terraform state show` after the import.".to_owned(),
            Decision::Uncovers { paths, file } => format!(
                "If this list were empty, Terraform would use the list in {file}, and ignore {}. Decide whether you want that, and edit both lists by hand.",
                joined(paths)
            ),
            Decision::Repair(repair) => words::repair(repair),
            Decision::WouldHide { right, protected: kind } => format!("Take it out, or write {right}, which would hide changes to {}.", protected(*kind)),
            Decision::Select(command) => {
                format!("{}To avoid the replacement by ignoring {list}, {}", cure_and_cost(rule_or_check), self.again_with(command))
            }
            Decision::Protected { protected: kind, command, reach } => format!(
                "This is a change to {}, which Terraform should revert. If something else is meant to manage it, run: {}",
                protected(*kind),
                self.command(command, *reach)
            ),
            Decision::Open { why, command, apply_destroys } => {
                format!("{} {}", hesitation(why, *apply_destroys), self.again_with(command))
            }
            Decision::ForAllRoots { unplanned, command, reach } => format!(
                "{} An entry would hide changes to {list} there too. To ignore it for all of them, run: {}",
                self.unplanned(unplanned),
                self.command(command, *reach)
            ),
            Decision::ChooseOneForm => format!("Choose one form: set {list} only in this block, or only through separate resources."),
            Decision::RestoreOrForget => "No entry can help. If it should exist, let Terraform create it, and restore its data. If not, take it out of the configuration.".to_owned(),
            Decision::DefaultTag => "No entry can help. Let Terraform put the tag back, or take it out of default_tags and name it in the provider's ignore_tags.".to_owned(),
            Decision::NotInEveryVersion => format!(
                "Another caller of this module uses a provider version that has no {list}, so the entry would break it. Upgrade that caller first."
            ),
            Decision::RemoveObsolete(command, reach) => {
                format!("Terraform will manage it again, so read the next plan. To take it out, run: {}", self.command(command, *reach))
            }
        }
    }

    fn hold(self, hold: &Hold, list: &str) -> String {
        match hold {
            Hold::ByRule(advice) => advice.clone(),
            Hold::InComputedMap(function) => format!(
                "The call to {function}() is inside a `for` or another computed map, where ignoring one key does not make the plan quiet. Set that key outside that map, with merge()."
            ),
            Hold::InWholeBlocks(function) => format!(
                "The call to {function}() is inside {list}, which can only be ignored whole. Take the value from a resource that keeps it, such as time_static or random_uuid."
            ),
            Hold::InDefaultTags(function) => format!(
                "The provider's default_tags call {function}(), and ignore_changes cannot hide that. Take the tag out of default_tags."
            ),
            Hold::MayBeObject(value) => format!(
                "If {value} is an object, {list} would ignore all of it. Write the entry by hand: with a dot for an object, and with brackets for a map."
            ),
            Hold::ComputedFlag(flag) => format!(
                "{flag} is computed here, so tfsteady leaves it alone. Change the expression, or what it refers to, by hand."
            ),
            Hold::Contradicted(flag) => {
                format!("Another rule wants the other value for {flag}. Narrow one of the rules, or set it by hand.")
            }
            Hold::OtherCall(call) => format!(
                "{call} uses the same block, and the rule does not name it. A change reaches every call, so name that one too, or give it a module of its own."
            ),
            Hold::UnreadConstraints(file) => format!(
                "That depends on the provider's version, which {} may constrain, and that file cannot be read. Correct it, or pass --schema.",
                self.path(file)
            ),
        }
    }
}

/// What to weigh before selecting a rule. Each sentence ends in a space.
fn cure_and_cost(rule_or_check: &RuleOrCheck) -> String {
    let RuleOrCheck::Rule(rule) = rule_or_check else { return String::new() };
    let parts = [("Better cure", &rule.cure), ("Cost of ignoring", &rule.cost)];
    parts.into_iter().filter_map(|(label, text)| Some(format!("{label}: {} ", text.as_ref()?))).collect()
}

fn message(words: Words, finding: &crate::engine::finding::Finding, list: &str) -> String {
    match &finding.cause {
        Cause::Evident => match &finding.rule_or_check {
            RuleOrCheck::Rule(rule) => rule.reason.clone(),
            RuleOrCheck::Check(check) => check.summary.to_owned(),
        },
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
            format!("{} was deleted outside Terraform, and the plan creates it again.", planned::some_of(instances))
        }
        Cause::Obsolete(rule) => {
            format!("The comment says that the rule {} added {list}, but that rule no longer applies here.", rule.id)
        }
        Cause::Planned { differences, instances, .. } => {
            let mut sentences: Vec<_> = differences.iter().map(planned::change).collect();
            if *instances > 1 {
                sentences.push(format!("An entry reaches all {instances} instances of this block."));
            }
            sentences.join(" ")
        }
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
            format!("The plan {verb} {}.", planned::some_of(&Vec::from_iter(instances.iter().map(|each| each.address.clone()))))
        }
        Cause::Undeclared => {
            format!("The imported resource has values for {list}, which the block does not set. A rebuild would get other values.")
        }
        Cause::Entries(faults) => {
            let sentences: IndexSet<_> =
                faults.iter().map(|(path, fault)| entry_fault(path, fault, &finding.subject.block)).collect();
            Vec::from_iter(sentences).join(" ")
        }
    }
}

fn staleness(staleness: &Staleness, is_refreshed: bool) -> String {
    let contents = |held: &Held| listed(&held.entries, &held.flags);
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
            format!("The module no longer has {address}, so its entries go: {}.", contents(held))
        }
        Staleness::ProtectedGone(address) => format!(
            "The module no longer has {address}, which prevent_destroy protects. Without its block, a plan destroys it."
        ),
        Staleness::Moved { from, to } => format!("The module moved {from} to {to}."),
        Staleness::Lost { address, held } => {
            format!("The module no longer has {address} here, and its entries cannot follow it: {}.", contents(held))
        }
        Staleness::Scattered { address, held } => {
            format!(
                "The module moves single instances of {address} elsewhere, and its entries cannot follow them: {}.",
                contents(held)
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

fn what_is_written(words: Words, written: &Written, finding: &crate::engine::finding::Finding, list: &str) -> String {
    let asked = || capitalized(&request(&finding.paths, &finding.set));
    let (has_paths, has_flags) = (!finding.paths.is_empty(), !finding.set.is_empty());
    let step = |step: &RepairStep| match step {
        RepairStep::Drop(path) => format!("Take {path} out."),
        RepairStep::Respell(right) => format!("Write {right}."),
    };
    match written {
        Written::OwnList if has_flags => format!("{} in its lifecycle block.", asked()),
        Written::OtherList { file, .. } if has_flags => {
            format!("{}. The values that Terraform uses come from {file}.", asked())
        }
        Written::Removal if has_flags => {
            let entries = if has_paths { format!("{list} out of ignore_changes, and ") } else { String::new() };
            format!("Take {entries}{} out of lifecycle.", spelled(&finding.set))
        }
        Written::OwnList => format!("Add {list} to ignore_changes."),
        Written::OtherList { file, is_generated: false } => {
            format!("Add {list} to the list in {file}, which is the one that Terraform uses.")
        }
        Written::OtherList { file, is_generated: true } => {
            format!("Add {list} to the list in the generated {file}, which is the one that Terraform uses.")
        }
        Written::Override => format!("{} through an override.", asked()),
        Written::SharedOverride(file) => format!("{} through the shared override in {}.", asked(), words.path(file)),
        Written::VendoredOverride(copy) => {
            format!("{} through an override in the copy {}.", asked(), words.path(copy))
        }
        Written::Removal => format!("Take {list} out of ignore_changes."),
        Written::Provider { is_removal: false } => format!("Ignore {list} through the provider's ignore_tags."),
        Written::Provider { is_removal: true } => format!("Take {list} out of the provider's ignore_tags."),
        Written::Repairs(steps) => Vec::from_iter(steps.iter().map(step)).join(" "),
        Written::ClearedLeftovers => "Delete it from the cache, so that edits show in plans again.".to_owned(),
        Written::DeletedBlock => "Delete the unit's own block. The included one does the same.".to_owned(),
        Written::Refresh => "Refresh the override.".to_owned(),
    }
}
