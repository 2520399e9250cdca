//! A rule for an attribute that is set also covers one that only the imported object has, such as its user data.

use super::changes::Changes;
use crate::commands::check::drift::RuleMatch;
use crate::engine::Candidate;
use crate::rules::{Level, RuleState};

/// Only `sensitive` rules count. What the others cover can be adopted, which is the better cure for an import.
pub fn add_hits<'c>(candidate: Candidate<'c, '_>, changes: &Changes, matches: &mut Vec<RuleMatch<'c>>) {
    let imported = changes.iter().filter(|(planned, _)| planned.instance.is_imported);
    for difference in imported.flat_map(|(_, differences)| differences) {
        for (rule, state) in candidate.rules.about(candidate.resource.resource_type()) {
            let of_rule = matches.iter().filter(|matched| matched.rule.id == rule.id);
            let is_known = of_rule
                .flat_map(|each| each.applied.iter().chain(&each.withheld))
                .any(|hit| hit.path == difference.path);
            if is_known
                || rule.level != Level::Sensitive
                || state == RuleState::Disabled
                || candidate.is_excepted_from(rule)
            {
                continue;
            }
            let hit = rule.hit_on_import(candidate.query(), &difference.path);
            let (applied, withheld) = hit.into_iter().partition(|hit| state.applies(hit.truth));
            matches.push(RuleMatch { rule, applied, withheld, flags: Vec::new(), withheld_flags: Vec::new() });
        }
    }
}
