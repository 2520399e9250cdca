//! What a person has to decide.

use super::harms::harm_advice;
use super::words::{self, Words, protected};
use crate::config::terraform::Repair;
use crate::engine::{Advice, RuleOrCheck};
use crate::language::syntax::joined;
use crate::project::CodeDoubt;
use crate::report::model::{Offer, sentences};
use crate::rules::Decision;
use crate::system::prose::some_of;

impl Words<'_> {
    /// The commands that carry a decision out. `list` is the finding's paths.
    pub(super) fn offers(self, Advice { decision, command, adoption }: &Advice, list: &str) -> Vec<Offer> {
        let adopting = adoption.as_ref().filter(|_| can_end_in_adopting(decision)).map(|offer| self.to_adopt(offer));
        adopting.into_iter().chain(command.iter().map(|command| self.offer(purpose(decision, list), command))).collect()
    }

    pub(super) fn decision(self, decision: &Decision, rule_or_check: &RuleOrCheck, list: &str) -> String {
        match decision {
            Decision::ByRule(advice) | Decision::Cure(advice) => advice.clone(),
            Decision::InComputedMap(function) => format!(
                "The call to {function}() is inside a `for` or another computed map, where ignoring one key does not make the plan quiet. Set that key outside that map, with merge()."
            ),
            Decision::InWholeBlocks(function) => format!(
                "The call to {function}() is inside {list}, which can only be ignored whole. Take the value from a resource that keeps it, such as time_static or random_uuid."
            ),
            Decision::InDefaultTags(function) => format!(
                "The provider's default_tags call {function}(), and ignore_changes cannot hide that. Take the tag out of default_tags."
            ),
            Decision::MayBeObject(value) => format!(
                "If {value} is an object, {list} would ignore all of it. Write the entry by hand: with a dot for an object, and with brackets for a map."
            ),
            Decision::ComputedFlag(flag) => format!(
                "{flag} is computed here, so tfsteady leaves it alone. Change the expression, or what it refers to, by hand."
            ),
            Decision::Contradicted(flag) => {
                format!("Another rule wants the other value for {flag}. Narrow one of the rules, or set it by hand.")
            }
            Decision::OtherCall(call) => format!(
                "{call} uses the same block, and the rule does not name it. A change reaches every call, so name that one too, or give it a module of its own."
            ),
            Decision::UnreadConstraints(file) => format!(
                "That depends on the provider's version, which {} may constrain, and that file cannot be read. Correct it, or pass --schema.",
                self.path(file)
            ),
            Decision::JustEdited { at, since } => format!(
                "{list} has been edited since {since}, at {}:{}, and the entry would keep that edit from being applied. Apply and commit it first, and then run `tfsteady fix`.",
                self.path(&at.file),
                at.line
            ),
            Decision::MaybeEdited { since } => format!(
                "{list} may have been edited since {since}, where its value cannot be worked out. The entry would keep such an edit from being applied. Apply and commit your edits first, and then run `tfsteady fix`."
            ),
            Decision::GetEditThrough { is_modules_own } => {
                let how = if *is_modules_own {
                    "To get it through, make the same change outside Terraform, or replace the resource. In a unit or a vendored copy, `tfsteady remove --force` takes the module's entry out."
                } else {
                    "To get it through, make the same change outside Terraform, or take the entry out for one apply."
                };
                format!("If it is meant only for new instances, commit it with the trailer `Tfsteady-Skip: masked-edit`. {how}")
            }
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
            Decision::KeepOrRelease => "Put the old version back, or move the data first.".to_owned(),
            Decision::MoveToOwnBlock => "Move it into the resource's own block. In a module that is not yours, that takes a fork.".to_owned(),
            Decision::WriteOnResources { .. } => "Take it out.".to_owned(),
            Decision::SetsTag { file, line, by_provider } => {
                let effect = if *by_provider { "If the provider ignored it, every plan would try to set it again" } else { "If it were ignored, an edit to it would no longer be applied" };
                format!("The configuration sets {list} itself, at {}:{line}. {effect}. Take it out of the code first, or leave it managed.", self.path(file))
            }
            Decision::LiteralStar => format!("Terraform takes the * in {list} literally, so the entry would ignore nothing. Only the aws provider knows prefixes. Name each key."),
            Decision::RestoreBlock => "prevent_destroy cannot protect a resource whose block is deleted or out of reach. If the data is needed, put the block back, or keep the resource with a `moved` or `removed` block.".to_owned(),
            Decision::ProtectOrApply => "If the data is needed, do not apply this plan.".to_owned(),
            Decision::NoPlaceholder => "Terraform passes over an empty list in an override, so tfsteady would list `id`, which this type is not known to have. Pass --schema if it does. Otherwise `add` another entry first.".to_owned(),
            Decision::RemoveOrphan => "Delete the block from the override, or give it the name that the resource has now.".to_owned(),
            Decision::ListAttributes => "List the attributes that really drift, so that the rest is managed again.".to_owned(),
            Decision::RepeatIn(winner) => format!("Take {list} out of the list that is replaced, or repeat it in {winner}."),
            Decision::SetValues => "Set the ones that matter in the block.".to_owned(),
            Decision::Uncovers { paths, file } => format!(
                "If this list were empty, Terraform would use the list in {file}, and ignore {}. Decide whether you want that, and edit both lists by hand.",
                joined(paths)
            ),
            Decision::Repair(repair @ Repair::PassSchema) => format!("Leave it out. {}", words::repair(repair)),
            Decision::Repair(repair) => words::repair(repair),
            Decision::RepairInAudit(right) if right.is_empty() => "The list needs no such entry.".to_owned(),
            Decision::Respell(right) | Decision::RepairInAudit(right) => format!("Write {}. Your own edits to it then have no effect.", joined(right)),
            Decision::WouldHide { right, protected: kind } => format!("Take it out, or write {right}, which would hide changes to {}.", protected(*kind)),
            Decision::SelectRule => cure_and_cost(rule_or_check),
            Decision::Protected(kind) => format!("This is a change to {}, which Terraform should revert.", protected(*kind)),
            Decision::ProtectedAndLasting(kind) => format!("This is a change to {}, and an apply is not known to end it. Find out where each value comes from.", protected(*kind)),
            Decision::Respelled => "If the provider spells it that way, no apply ends the change.".to_owned(),
            Decision::NoEntry(harm) => harm_advice(harm, list),
            Decision::NotAccepted { apply_destroys: false } => "To revert the outside change, apply the plan.".to_owned(),
            Decision::NotAccepted { apply_destroys: true } => "Applying this plan would revert it, but would also destroy or replace something.".to_owned(),
            Decision::Lasting => "An apply has not ended this change, so it comes back in every plan.".to_owned(),
            Decision::AlsoEdited { apply_destroys: false } => "The configuration may ask for the new value, and ignoring it would hide that. Apply first, then look at the next plan.".to_owned(),
            Decision::AlsoEdited { apply_destroys: true } => "The configuration gives it a new value too, and this plan destroys something. Find out where the value comes from.".to_owned(),
            Decision::EditedOnOthers(others) => format!("The plan also changes it on {}, perhaps on purpose, and an entry reaches every instance of the block.", some_of(others)),
            Decision::EditedInOtherRoot => "The plan of another root changes it in the same block, perhaps on purpose, and the entry would reach that root too.".to_owned(),
            Decision::PartialPlan => "The plan leaves resources out, and another instance may change it on purpose. Make a plan without -target.".to_owned(),
            Decision::NeedsSchema => "Without the provider's schema, no narrower entry is known to be valid. Pass --schema, or use `tfsteady settle`, which gets it.".to_owned(),
            Decision::FollowsAnother => "Its value is unknown, probably because something that it refers to changes. Deal with that change first.".to_owned(),
            Decision::ForAllRoots(unplanned) => format!("{} An entry would hide changes to {list} there too.", self.unplanned(unplanned)),
            Decision::AlsoInRoots(roots) => {
                let names: Vec<_> = roots.iter().map(|root| format!("`{}`", self.path(root))).collect();
                format!("This block is also used by {}, which --accept does not name. An entry would hide changes to {list} there too.", some_of(&names))
            }
            Decision::NotAdoptable(why) => self.not_adoptable(why),
            Decision::SecretValue => "It is a secret, which tfsteady never writes. Change it by hand, where it comes from.".to_owned(),
            Decision::ConflictsWith(other) => format!("The provider does not take {list} together with {other}. Choose one of them by hand."),
            Decision::ChooseOneForm => format!("Choose one form: set {list} only in this block, or only through separate resources."),
            Decision::RestoreOrForget => "No entry can help. If it should exist, let Terraform create it, and restore its data. If not, take it out of the configuration.".to_owned(),
            Decision::DefaultTag => "No entry can help. Let Terraform put the tag back, or take it out of default_tags and name it in the provider's ignore_tags.".to_owned(),
            Decision::NotInEveryVersion => format!(
                "Another caller of this module uses a provider version that has no {list}, so the entry would break it. Upgrade that caller first."
            ),
            Decision::RemoveObsolete => "Terraform will manage it again, so read the next plan.".to_owned(),
        }
    }
}

/// What to weigh before selecting a rule.
fn cure_and_cost(rule_or_check: &RuleOrCheck) -> String {
    let RuleOrCheck::Rule(rule) = rule_or_check else { return String::new() };
    let parts = [("Better cure", &rule.cure), ("Cost of ignoring", &rule.cost)];
    sentences(parts.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?))))
}

/// What the command of a decision is for.
fn purpose(decision: &Decision, list: &str) -> String {
    let purpose = match decision {
        Decision::KeepOrRelease => "If the resource may be destroyed",
        Decision::WriteOnResources { is_local: true } => "To write it on the module's resources, for all its callers",
        Decision::WriteOnResources { is_local: false } => "To write it on the module's resources",
        Decision::ProtectOrApply => "To make such a plan fail",
        Decision::SetValues => "To have the real values written there",
        Decision::SelectRule => &format!("To avoid the replacement by ignoring {list}"),
        Decision::Protected(_) | Decision::ProtectedAndLasting(_) => "If something else is meant to manage it",
        Decision::Respelled | Decision::NotAccepted { .. } => "To ignore it from now on",
        Decision::Lasting => "If the configuration's value does not matter after creation",
        Decision::AlsoEdited { apply_destroys: false } | Decision::PartialPlan => "To ignore it anyway",
        Decision::AlsoEdited { apply_destroys: true } => "If nobody meant it",
        Decision::EditedOnOthers(_) => "To ignore it there too",
        Decision::EditedInOtherRoot => "Once that plan is quiet",
        Decision::NeedsSchema => "To ignore all of it",
        Decision::ForAllRoots(_) | Decision::AlsoInRoots(_) => "To ignore it for all of them",
        Decision::RemoveObsolete | Decision::WouldHide { .. } => "To take it out",
        Decision::RepairInAudit(right) if right.is_empty() => "To take it out",
        Decision::RepairInAudit(_) | Decision::Respell(_) => "To write it",
        Decision::Repair(_) | Decision::GetEditThrough { .. } => "To take the entry out",
        Decision::RepeatIn(_) => "To repeat it",
        _ => "To do that",
    };
    purpose.to_owned()
}

/// Whether writing the real value into the code answers the question.
fn can_end_in_adopting(decision: &Decision) -> bool {
    matches!(
        decision,
        Decision::Protected(_)
            | Decision::ProtectedAndLasting(_)
            | Decision::Respelled
            | Decision::NoEntry(_)
            | Decision::NotAccepted { .. }
            | Decision::Lasting
            | Decision::EditedInOtherRoot
            | Decision::PartialPlan
            | Decision::NeedsSchema
            | Decision::ForAllRoots(_)
            | Decision::AlsoInRoots(_)
    )
}
