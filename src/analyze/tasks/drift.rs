//! `check` and `fix`: the drift rules.

use std::sync::Arc;

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{
    Action, Cause, Decision, NoteKind, Observations, Proposal, Reason, RuleOrCheck, Suggestion, Withheld,
};
use crate::config::terraform::{Evidence, Truth};
use crate::language::lifecycle::LifecycleFlags;
use crate::language::syntax::{AttrPath, PathSet};
use crate::project::values::Cases;
use crate::rules::{Basis, FlagHit, Hit, Hits, Hold, ResourceQuery, Rule, RuleState};

/// What one rule wants on the resource.
pub(super) struct RuleMatch<'r> {
    pub rule: &'r Arc<Rule>,
    pub applied: Vec<Hit>,
    /// The rule is off, or its condition undecided.
    pub withheld: Vec<Hit>,
    pub flags: Vec<FlagHit>,
    pub withheld_flags: Vec<FlagHit>,
}

/// `proven` are the paths that a plan shows to exist.
pub(super) fn matches<'c>(
    candidate: Candidate<'c, '_>,
    proven: &PathSet,
    observations: &mut Observations,
) -> Vec<RuleMatch<'c>> {
    let Candidate { view, resource, rules, .. } = candidate;
    let (mut matches, mut is_unjudged) = (Vec::new(), false);
    // Somebody wants Terraform to manage these.
    let forced_out = candidate.forced_out();
    let is_forced_out = |path: &AttrPath| forced_out.iter().any(|each| each.covers(path) || path.covers(each));
    for (rule, state) in rules.about(resource.resource_type()).filter(|(_, state)| *state != RuleState::Disabled) {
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
                observations.note(Some(candidate.place()), kind);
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
            applied.retain(|hit| candidate.vet(hit, Some(rule), observations));
            withheld.retain(Hit::is_usable);
        }
        matches.push(RuleMatch { rule, applied, withheld, flags, withheld_flags });
    }
    if is_unjudged {
        candidate.report_unjudged(observations);
    }
    hold_contradictions(candidate, &mut matches);
    matches
}

/// A rule never changes a value that the user's own code spells out.
fn is_open_to_rules(candidate: Candidate, hit: &mut FlagHit) -> bool {
    match candidate.resource.setting(hit.flag) {
        Some(setting) if setting.value.is_none() => {
            hit.hold = Some(Hold::ComputedFlag(hit.flag));
            true
        }
        Some(setting) => candidate.is_someone_elses(setting.part),
        None => true,
    }
}

fn hold_contradictions(candidate: Candidate, matches: &mut [RuleMatch]) {
    let effective = matches.iter().filter(|matched| !matched.flags.is_empty() && !candidate.skips(&matched.rule.id));
    let wanted: Vec<_> = effective.flat_map(|matched| &matched.flags).map(|hit| (hit.flag, hit.value)).collect();
    for hit in matches.iter_mut().flat_map(|matched| &mut matched.flags) {
        if wanted.contains(&(hit.flag, !hit.value)) {
            hit.hold.get_or_insert(Hold::Contradicted(hit.flag));
        }
    }
}

pub(super) fn propose(candidate: Candidate, observations: &mut Observations) -> Vec<Proposal> {
    let matches = matches(candidate, &PathSet::default(), observations);
    let effective =
        matches.iter().filter(|matched| !candidate.skips(&matched.rule.id)).flat_map(|matched| &matched.applied);
    let written: PathSet = effective.filter(|hit| hit.hold.is_none()).map(|hit| &hit.path).collect();
    // `tags` makes `tags["a"]` needless, whichever rule wants which.
    let is_needless = |hit: &Hit| written.has_parent_of(&hit.path) || hit.hold.is_some() && written.contains(&hit.path);

    let mut proposals = Vec::new();
    for matched in &matches {
        let rule = matched.rule;
        let (fixable, held) = Share::of(matched.applied.iter().filter(|hit| !is_needless(hit)), &matched.flags).split();
        let mut propose = |share: &Share, action| {
            let proposal =
                candidate.propose(RuleOrCheck::Rule(Arc::clone(rule)), share.paths(), Cause::Evident, action);
            proposals.push(Proposal { set: share.set(), sources: candidate.sources(share.bases()), ..proposal });
        };
        if !fixable.is_empty() {
            let reason = candidate.comment(Reason::Rule(Arc::clone(rule)));
            propose(&fixable, candidate.write(!fixable.hits.is_empty(), &fixable.set(), reason));
        }
        if let Some(hold) = held.hold() {
            propose(&held, Action::Decide(Decision::Held(hold)));
        }
        let withheld =
            Share::of(matched.withheld.iter().filter(|hit| !written.covers(&hit.path)), &matched.withheld_flags);
        withhold(candidate, rule, &withheld, observations);
    }
    proposals
}

fn withhold(candidate: Candidate, rule: &Rule, share: &Share, observations: &mut Observations) {
    let Some((truth, basis)) = share.surest().filter(|_| candidate.is_counted) else { return };
    observations.withhold(
        &rule.id,
        Withheld { level: rule.level, resources: 1, undecided: usize::from(truth == Truth::Undecided) },
    );
    let doubt = if truth == Truth::Undecided { basis.doubt.clone() } else { None };
    if candidate.question().wants_offers || doubt.is_some() {
        let (paths, set) = (share.paths(), share.set());
        observations.suggestions.push(Suggestion {
            rule: rule.id.clone(),
            subject: candidate.subject(),
            paths,
            set,
            doubt,
        });
    }
}

/// Those hits of one rule that make one finding.
struct Share<'h> {
    hits: Vec<&'h Hit>,
    flags: Vec<&'h FlagHit>,
}

impl<'h> Share<'h> {
    fn of(hits: impl Iterator<Item = &'h Hit>, flags: &'h [FlagHit]) -> Self {
        Self { hits: hits.collect(), flags: flags.iter().collect() }
    }

    /// What may be written, and what is left to a person.
    fn split(mut self) -> (Self, Self) {
        let hits = self.hits.extract_if(.., |hit| hit.hold.is_some()).collect();
        let flags = self.flags.extract_if(.., |hit| hit.hold.is_some()).collect();
        (self, Self { hits, flags })
    }

    fn is_empty(&self) -> bool {
        self.hits.is_empty() && self.flags.is_empty()
    }

    fn paths(&self) -> Vec<AttrPath> {
        self.hits.iter().map(|hit| hit.path.clone()).collect()
    }

    fn set(&self) -> LifecycleFlags {
        self.flags.iter().map(|hit| (hit.flag, hit.value)).collect()
    }

    fn hold(&self) -> Option<Hold> {
        self.hits.iter().map(|hit| &hit.hold).chain(self.flags.iter().map(|hit| &hit.hold)).find_map(Option::clone)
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
