//! A plan's changes.

use super::harms::{harm_advice, harm_cause};
use super::words::Words;
use crate::commands::check::{DataSource, PlannedAttribute, PlannedChange};
use crate::engine::{AdoptionOffer, Reach, SuggestedCommand};
use crate::language::address::Address;
use crate::language::syntax::joined;
use crate::plan::{ChangeOrigin, Difference};
use crate::report::model::{WordedAttribute, WordedChange, WrittenLine, sentences};
use crate::rules::{Harm, Unplanned};
use crate::system::prose::some_of;

const DEFERRED: &str = "which is not read until apply, because something that it depends on changes. If a module has depends_on, replace that with a reference to the value that the module needs";
pub const BETTER_SPELLING: &str =
    "The better cure is to write the value as the provider returns it, which --adopt does. For JSON, use jsonencode().";

impl Words<'_> {
    pub(super) fn planned(self, change: PlannedChange) -> WordedChange {
        let PlannedChange {
            action,
            address,
            root,
            place,
            previous_address,
            is_deposed,
            reason,
            is_imported,
            block_instances,
            attributes,
            ..
        } = change;
        let attributes = attributes.into_iter().map(|attribute| self.attribute(attribute, is_imported));
        WordedChange {
            action,
            instance: self.in_root(&root, &address),
            address: address.to_string(),
            root,
            place,
            previous_address,
            is_deposed,
            reason,
            is_imported,
            block_instances,
            attributes: attributes.collect(),
        }
    }

    fn attribute(self, attribute: PlannedAttribute, is_imported: bool) -> WordedAttribute {
        let may_be_an_edit = attribute.difference.origin.may_be_meant() && !is_imported && !attribute.is_adopted;
        // After `terraform import`, this is how a plan shows a name that the code has wrong.
        let would_replace =
            attribute.difference.forces_replacement && attribute.difference.origin == ChangeOrigin::Configuration;
        // A firewall that was opened by hand should be closed again, so only its finding says how to adopt it.
        let offer = attribute
            .adoption
            .as_ref()
            .filter(|_| attribute.protected.is_none() || is_imported || attribute.is_adopted || would_replace);
        let adopting = |offer: &AdoptionOffer| {
            if attribute.is_adopted { SuggestedCommand::Fix } else { SuggestedCommand::Adopt(offer.patterns.clone()) }
        };
        let ignoring = attribute.command.as_ref().filter(|_| !attribute.is_adopted || !attribute.is_settled);
        let rule_off = attribute.known_to.as_ref().filter(|_| attribute.decided_by.is_none());
        // A shift is explained once for all its instances, and a side effect needs no more than its cause.
        let harm = attribute.harm.as_ref().filter(|harm| !matches!(harm, Harm::Shifted(_) | Harm::SideEffect));
        // A JSON text needs no word if something else has decided on it.
        let is_news = |harm: &&Harm| {
            harm.rules_out_adopting()
                || attribute.protected.is_none() && attribute.advised_by.is_none() && ignoring.is_none()
        };
        WordedAttribute {
            advice: harm.filter(is_news).map(|harm| harm_advice(harm, &attribute.difference.path.to_string())),
            is_advice_in_finding: attribute.is_harm_in_finding,
            is_side_effect: matches!(attribute.harm, Some(Harm::SideEffect)),
            rule: attribute.decided_by.as_ref().or(rule_off).map(|rule| rule.id.clone()),
            reason_of_rule_off: rule_off
                .filter(|_| !attribute.harm.as_ref().is_some_and(Harm::rules_out_adopting))
                .map(|rule| rule.reason.clone()),
            tag_command: attribute.tag_command.as_ref().map(|command| self.command(command, Reach::Plain)),
            cause: cause(&attribute),
            condition: condition(&attribute, is_imported),
            command: ignoring.map(|command| self.command(command, attribute.reach)),
            adopt_command: offer.map(|offer| self.command(&adopting(offer), Reach::Plain)),
            adopted_in: offer.map(|offer| self.edited_lines(offer.places.iter())).unwrap_or_default(),
            adopt_condition: may_be_an_edit.then_some("if you did not change it"),
            is_likely_to_recur: attribute.is_likely_to_recur() && !is_imported && !would_replace,
            written_at: attribute.written_at.map(|at| WrittenLine { file: self.path(&at.file), line: at.line }),
            is_settled: attribute.is_settled,
            difference: attribute.difference,
        }
    }

    pub(super) fn unplanned(self, Unplanned { roots, has_unread_call }: &Unplanned) -> String {
        let names: Vec<_> = roots.iter().map(|root| format!("`{}`", self.path(root))).collect();
        let mut sentences = Vec::new();
        if !names.is_empty() {
            let verb = if names.len() == 1 { "has" } else { "have" };
            sentences.push(format!(
                "This block is also used by {}, which {verb} no full plan in this run.",
                some_of(&names)
            ));
        }
        if *has_unread_call {
            sentences.push("A caller that tfsteady cannot read may use this block too.".to_owned());
        }
        sentences.join(" ")
    }
}

fn condition(attribute: &PlannedAttribute, is_imported: bool) -> Option<&'static str> {
    let is_from_configuration = attribute.difference.origin == ChangeOrigin::Configuration;
    if attribute.reaches_other_roots && is_from_configuration {
        Some("in every root that uses the block, if you did not change it")
    } else if attribute.reaches_other_roots {
        Some("in every root that uses the block")
    } else if attribute.difference.origin == ChangeOrigin::State && !attribute.is_settled {
        Some("if the code's value does not matter after creation")
    } else if !is_from_configuration || attribute.is_settled {
        None
    } else if attribute.hides_other_edits {
        Some("if you did not change it on any instance of the block")
    } else if is_imported {
        Some("if the code cannot give the real value")
    } else if matches!(attribute.command, Some(SuggestedCommand::Select(_))) {
        Some("if the resource must not be replaced for it")
    } else {
        Some("if you did not change it")
    }
}

pub(super) fn data_address(Address { module, resource }: &Address) -> String {
    format!("{module}{}data.{resource}", if module.is_root() { "" } else { "." })
}

fn cause(attribute: &PlannedAttribute) -> Option<String> {
    let difference = &attribute.difference;
    if let Some(cause) = attribute.harm.as_ref().and_then(harm_cause) {
        return Some(cause);
    }
    Some(match &attribute.data_source {
        _ if !difference.conflicting_resources.is_empty() => {
            format!("managed by {}", some_of(&difference.conflicting_resources))
        }
        _ if let Some(rule) = &attribute.advised_by => format!("explained by {}", rule.id),
        _ if difference.is_respelled => "only the spelling differs".to_owned(),
        _ if difference.differs_in_case => "only the letter case differs".to_owned(),
        _ if difference.is_default_tag => "comes from the provider's default_tags".to_owned(),
        Some(DataSource::Read(address)) => format!("comes from data.{address}"),
        Some(DataSource::Deferred(address)) => format!("comes from {}, {DEFERRED}", data_address(address)),
        Some(DataSource::MaybeDeferred(address)) => format!("may come from {}, {DEFERRED}", data_address(address)),
        None => return None,
    })
}

/// What a finding says about its attributes.
pub(super) fn changes(all: &[Difference]) -> String {
    let is_plain_key = |each: &Difference| {
        each.is_foreign_key && each.origin != ChangeOrigin::Conflict && !each.forces_replacement && !each.is_default_tag
    };
    if all.len() > 1 && all.iter().all(is_plain_key) {
        return format!(
            "{} were added outside Terraform, and the plan removes them.",
            joined(all.iter().map(|each| &each.path))
        );
    }
    sentences(all.iter().map(change))
}

fn change(difference: &Difference) -> String {
    let Difference { path, before, after, .. } = difference;
    let effect = if difference.forces_replacement { ", which forces a replacement" } else { "" };
    let has_parts = !difference.parts.is_empty();
    let what = match difference.origin {
        ChangeOrigin::Conflict => {
            return format!(
                "The plan takes away the part of {path} that {} manages. Each apply undoes the other.",
                some_of(&difference.conflicting_resources)
            );
        }
        _ if difference.is_respelled => format!("Only the spelling of {path} differs{effect}. {BETTER_SPELLING}"),
        _ if difference.is_foreign_key => {
            format!("{path} was added outside Terraform, and the plan removes it{effect}.")
        }
        _ if difference.differs_in_case => {
            format!("Only the letter case of {path} differs{effect}: {}.", sides(difference))
        }
        ChangeOrigin::Configuration => change_alone(difference),
        ChangeOrigin::State if has_parts => {
            format!("After an apply, the plan still changes {path}{effect}: {}.", sides(difference))
        }
        _ if has_parts => {
            format!("{path} was changed outside Terraform, and the plan overwrites it{effect}: {}.", sides(difference))
        }

        ChangeOrigin::State => {
            format!("After an apply, the plan still changes {path} from {before} to {after}{effect}.")
        }
        _ if before == after => format!("{path} was changed outside Terraform, and the plan overwrites it{effect}."),
        _ => format!("{path} became {before} outside Terraform, and the plan sets it to {after}{effect}."),
    };
    let origin = if difference.is_default_tag { " The tag comes from the provider's default_tags." } else { "" };
    format!("{what}{origin}{}", also_hidden(difference))
}

/// The same without its origin, for a finding that names the cause itself.
pub(super) fn change_alone(Difference { path, before, after, parts, forces_replacement, .. }: &Difference) -> String {
    let effect = if *forces_replacement { ", which forces a replacement" } else { "" };
    if !parts.is_empty() {
        return format!("The plan changes {path}{effect}: {}.", some_of(parts));
    }
    format!("The plan changes {path} from {before} to {after}{effect}.")
}

/// What differs, on one line.
pub(super) fn sides(Difference { before, after, parts, .. }: &Difference) -> String {
    if parts.is_empty() { format!("{before} → {after}") } else { some_of(parts) }
}

/// It begins with a space, unless it is empty.
pub(super) fn also_hidden(difference: &Difference) -> String {
    if difference.steady_names.is_empty() {
        return String::new();
    }
    format!(" An entry for {} also hides changes to its {}.", difference.path, some_of(&difference.steady_names))
}
