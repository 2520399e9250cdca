//! What the drift rules want on one resource.
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::advice;
use super::since::JustEdited;
use crate::config::terraform::{Evidence, Truth};
use crate::engine::{Action, BlockName, Candidate, Log, NoteKind, Proposal, Subject};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::{AttrPath, PathSet};
use crate::project::values::Cases;
use crate::rules::{
    AdviceHit, Basis, Decision, Doubt, FlagHit, Hit, Hits, Level, ResourceQuery, Rule, RuleState, TriedRules,
};

/// The rules that matched, and were not applied.
#[derive(Debug, Default)]
pub struct RulesOff {
    pub counts: BTreeMap<String, RuleOff>,
    pub suggestions: Vec<Suggestion>,
    /// The blocks on which an automatic rule is undecided. Each counts once, however many rules that is.
    pub undecided_blocks: HashSet<(PathBuf, usize, BlockName)>,
}

#[derive(Debug, Clone, Copy)]
pub struct RuleOff {
    pub level: Level,
    pub resources: usize,
    /// How many of them have a condition that could not be decided.
    pub undecided: usize,
}

/// What a rule would write on one resource, if it were applied.
#[derive(Debug, Clone)]
pub struct Suggestion {
    pub rule: String,
    pub subject: Arc<Subject>,
    pub lifecycle: Lifecycle,
    /// Why its condition is undecided, if it is.
    pub doubt: Option<Doubt>,
}

impl RulesOff {
    pub fn merged(mut self, other: Self) -> Self {
        other.counts.into_iter().for_each(|(id, more)| self.count(&id, more));
        self.suggestions.extend(other.suggestions);
        self.undecided_blocks.extend(other.undecided_blocks);
        self
    }

    /// Notes a rule that matches the resource, and is off or undecided.
    fn note(&mut self, candidate: Candidate, rule: &Rule, (truth, basis): (Truth, &Basis), lifecycle: Lifecycle) {
        let is_undecided = truth == Truth::Undecided;
        self.count(&rule.id, RuleOff { level: rule.level, resources: 1, undecided: usize::from(is_undecided) });
        if is_undecided && rule.level == Level::Auto {
            let Subject { place, block, .. } = &*candidate.subject();
            self.undecided_blocks.insert((place.file.clone(), place.location.offset, block.clone()));
        }
        let doubt = basis.doubt.as_ref().filter(|_| is_undecided).cloned();
        self.suggestions.push(Suggestion { rule: rule.id.clone(), subject: candidate.subject(), lifecycle, doubt });
    }

    fn count(&mut self, id: &str, more: RuleOff) {
        if let Some(count) = self.counts.get_mut(id) {
            count.resources += more.resources;
            count.undecided += more.undecided;
        } else {
            self.counts.insert(id.to_owned(), more);
        }
    }
}

impl Suggestion {
    pub fn identity(&self) -> impl Ord {
        let Subject { place, block, .. } = &*self.subject;
        (place.file.as_os_str(), place.location.offset, block, &self.rule)
    }
}

/// What one rule wants on the resource.
pub struct RuleMatch<'r> {
    pub rule: &'r Arc<Rule>,
    pub applied: Vec<Hit>,
    /// The rule is off, or its condition undecided.
    pub withheld: Vec<Hit>,
    pub flags: Vec<FlagHit>,
    pub withheld_flags: Vec<FlagHit>,
}

/// `proven` are the paths that a plan shows to exist.
pub fn rule_matches<'c>(
    candidate: Candidate<'c, '_>,
    tried: TriedRules,
    proven: &PathSet,
    log: &mut Log,
) -> Vec<RuleMatch<'c>> {
    let Candidate { view, resource, rules, .. } = candidate;
    let (mut rule_matches, mut is_unjudged) = (Vec::new(), false);
    // Somebody wants Terraform to manage these.
    let forced_out = candidate.forced_out();
    let is_forced_out = |path: &AttrPath| forced_out.iter().any(|each| each.overlaps(path));
    for (rule, state) in rules.about(resource.resource_type()).filter(|(_, state)| state.is_among(tried)) {
        // What can only object is asked when a write depends on it. A rule that is named applies all the same.
        let cases = if state == RuleState::On { Cases::Possible } else { Cases::Likely };
        let Hits { paths: mut hits, mut flags } = rule.hits(ResourceQuery { cases, ..candidate.query() }, view.paths());
        for hit in hits.iter_mut().filter(|hit| matches!(hit.evidence, Evidence::None) && proven.contains(&hit.path)) {
            hit.evidence = Evidence::Exists;
        }
        hits.retain(|hit| !candidate.provider_ignores(&hit.path) && !is_forced_out(&hit.path));
        for hit in flags.extract_if(.., |hit| !is_open_to_rules(candidate, hit)) {
            if state.applies(hit.truth)
                && candidate.is_counted
                && !candidate.skips(&rule.id)
                && !candidate.is_excepted_from(rule)
            {
                let kind =
                    NoteKind::SpelledOut { address: resource.address().clone(), flag: hit.flag, rule: rule.id.clone() };
                log.note(Some(candidate.place()), kind);
            }
        }
        if hits.is_empty() && flags.is_empty() || candidate.is_excepted_from(rule) {
            continue;
        }
        let (flags, mut withheld_flags): (Vec<_>, Vec<_>) = flags.into_iter().partition(|hit| state.applies(hit.truth));
        let (mut applied, mut withheld): (Vec<_>, Vec<_>) = hits.into_iter().partition(|hit| state.applies(hit.truth));
        if candidate.skips(&rule.id) {
            applied.retain(Hit::is_usable);
            withheld.clear();
            withheld_flags.clear();
        } else {
            is_unjudged |= applied.iter().any(|hit| !hit.is_usable() && matches!(hit.evidence, Evidence::None));
            applied.retain(|hit| candidate.vet(hit, Some(rule), log));
            withheld.retain(Hit::is_usable);
        }
        rule_matches.push(RuleMatch { rule, applied, withheld, flags, withheld_flags });
    }
    if is_unjudged {
        candidate.report_unjudged(log);
    }
    mark_contradictions(candidate, &mut rule_matches);
    rule_matches
}

/// A rule never changes a value that the user's own code spells out.
fn is_open_to_rules(candidate: Candidate, hit: &mut FlagHit) -> bool {
    match candidate.resource.setting(hit.flag) {
        Some(setting) if setting.value.is_none() => {
            hit.decision = Some(Decision::ComputedFlag(hit.flag));
            true
        }
        Some(setting) => candidate.is_someone_elses(setting.part),
        None => true,
    }
}

fn mark_contradictions(candidate: Candidate, rule_matches: &mut [RuleMatch]) {
    let effective =
        rule_matches.iter().filter(|matched| !matched.flags.is_empty() && !candidate.skips(&matched.rule.id));
    let wanted: Vec<_> = effective.flat_map(|matched| &matched.flags).map(|hit| (hit.flag, hit.value)).collect();
    for hit in rule_matches.iter_mut().flat_map(|matched| &mut matched.flags) {
        if wanted.contains(&(hit.flag, !hit.value)) {
            hit.decision.get_or_insert(Decision::Contradicted(hit.flag));
        }
    }
}

pub fn propose(
    candidate: Candidate,
    tried: TriedRules,
    edited: &JustEdited,
    off: &mut RulesOff,
    log: &mut Log,
) -> Vec<Proposal> {
    let mut rule_matches = rule_matches(candidate, tried, &PathSet::default(), log);
    for hit in rule_matches.iter_mut().flat_map(|matched| &mut matched.applied).filter(|hit| hit.decision.is_none()) {
        hit.decision = edited.decision(candidate, &hit.path);
    }
    let effective =
        rule_matches.iter().filter(|matched| !candidate.skips(&matched.rule.id)).flat_map(|matched| &matched.applied);
    let written: PathSet = effective.filter(|hit| hit.decision.is_none()).map(|hit| &hit.path).collect();
    // `tags` makes `tags["a"]` needless, whichever rule wants which.
    let is_needless =
        |hit: &Hit| written.has_parent_of(&hit.path) || hit.decision.is_some() && written.contains(&hit.path);

    let mut proposals = Vec::new();
    for matched in &rule_matches {
        let rule = matched.rule;
        let (fixable, held) =
            HitGroup::of(matched.applied.iter().filter(|hit| !is_needless(hit)), &matched.flags).split();
        let mut propose = |hits: &HitGroup, lifecycle, action| {
            proposals.push(candidate.propose_by_rule(rule, lifecycle, hits.bases(), action));
        };
        if !fixable.is_empty() {
            let lifecycle = fixable.lifecycle();
            let action = candidate.put_in_force(&lifecycle, candidate.comment(rule.comment()));
            propose(&fixable, lifecycle, action);
        }
        if let Some(decision) = held.decision() {
            propose(&held, held.lifecycle(), Action::decide(decision));
        }
        let withheld =
            HitGroup::of(matched.withheld.iter().filter(|hit| !written.covers(&hit.path)), &matched.withheld_flags);
        if let Some((truth, basis)) = withheld.surest().filter(|_| candidate.is_tallied()) {
            off.note(candidate, rule, (truth, basis), withheld.lifecycle());
        }
    }
    for mut advised in advice::of_rules(candidate, tried) {
        // An entry that this run writes ends the change too.
        let is_ended = |hit: &AdviceHit| !hit.paths.is_empty() && hit.paths.iter().all(|path| written.covers(path));
        advised.applied.retain(|hit| !is_ended(hit));
        advised.withheld.retain(|hit| !is_ended(hit));
        proposals.extend(advised.proposals(candidate));
        if let Some(hit) = advised.withheld.iter().max_by_key(|hit| hit.truth).filter(|_| candidate.is_tallied()) {
            off.note(candidate, advised.rule, (hit.truth, &hit.basis), advice::about(&advised.withheld));
        }
    }
    proposals
}

/// Those hits of one rule that make one finding.
struct HitGroup<'h> {
    hits: Vec<&'h Hit>,
    flags: Vec<&'h FlagHit>,
}

impl<'h> HitGroup<'h> {
    fn of(hits: impl Iterator<Item = &'h Hit>, flags: &'h [FlagHit]) -> Self {
        Self { hits: hits.collect(), flags: flags.iter().collect() }
    }

    /// What may be written, and what is left to a person.
    fn split(mut self) -> (Self, Self) {
        let hits = self.hits.extract_if(.., |hit| hit.decision.is_some()).collect();
        let flags = self.flags.extract_if(.., |hit| hit.decision.is_some()).collect();
        (self, Self { hits, flags })
    }

    fn is_empty(&self) -> bool {
        self.hits.is_empty() && self.flags.is_empty()
    }

    fn lifecycle(&self) -> Lifecycle {
        let paths = self.hits.iter().map(|hit| hit.path.clone()).collect();
        Lifecycle { paths, set: self.flags.iter().map(|hit| (hit.flag, hit.value)).collect() }
    }

    fn decision(&self) -> Option<Decision> {
        self.hits
            .iter()
            .map(|hit| &hit.decision)
            .chain(self.flags.iter().map(|hit| &hit.decision))
            .find_map(Option::clone)
    }

    fn answers(&self) -> impl Iterator<Item = (Truth, &'h Arc<Basis>)> {
        self.hits.iter().map(|hit| (hit.truth, &hit.basis)).chain(self.flags.iter().map(|hit| (hit.truth, &hit.basis)))
    }

    fn bases(&self) -> impl Iterator<Item = &'h Arc<Basis>> {
        self.answers().map(|(_, basis)| basis)
    }

    fn surest(&self) -> Option<(Truth, &'h Arc<Basis>)> {
        self.answers().max_by_key(|(truth, _)| *truth)
    }
}
