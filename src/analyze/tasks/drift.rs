//! `check` and `fix`: the drift rules.

use std::sync::Arc;

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{
    Action, Cause, Decision, Ground, NoteKind, Observations, Offer, Proposal, Reason, Withheld,
};
use crate::config::terraform::{Evidence, Truth};
use crate::language::lifecycle::Switches;
use crate::language::syntax::{AttrPath, PathSet};
use crate::project::values::Cases;
use crate::rules::{Basis, Hit, Hits, Hold, Inquiry, Rule, State, SwitchHit};

/// What one rule wants on the resource.
pub(super) struct Wish<'r> {
    pub rule: &'r Arc<Rule>,
    pub applied: Vec<Hit>,
    /// The rule is off, or its condition undecided.
    pub withheld: Vec<Hit>,
    pub switches: Vec<SwitchHit>,
    pub withheld_switches: Vec<SwitchHit>,
}

/// `proven` are the paths that a plan shows to exist.
pub(super) fn wishes<'c>(
    candidate: Candidate<'c, '_>,
    proven: &PathSet,
    observations: &mut Observations,
) -> Vec<Wish<'c>> {
    let Candidate { view, resource, rules, .. } = candidate;
    let (mut wishes, mut is_unjudged) = (Vec::new(), false);
    // Somebody wants Terraform to manage these.
    let forced_out = candidate.forced_out();
    let is_forced_out = |path: &AttrPath| forced_out.iter().any(|each| each.covers(path) || path.covers(each));
    for (rule, state) in rules.about(resource.resource_type()).filter(|(_, state)| *state != State::Disabled) {
        // What can only object is asked when a write depends on it. A rule that is named applies all the same.
        let cases = if state == State::On { Cases::Possible } else { Cases::Likely };
        let Hits { paths: mut hits, mut switches } = rule.hits(Inquiry { cases, ..candidate.inquiry() }, view.paths());
        for hit in hits.iter_mut().filter(|hit| matches!(hit.evidence, Evidence::None) && proven.contains(&hit.path)) {
            hit.evidence = Evidence::Exists;
        }
        hits.retain(|hit| !candidate.provider_ignores(&hit.path) && !is_forced_out(&hit.path));
        for hit in switches.extract_if(.., |hit| !is_open_to_rules(candidate, hit)) {
            if state.applies(hit.truth)
                && candidate.is_counted
                && !candidate.skips(&rule.id)
                && !candidate.is_excepted_from(rule)
            {
                let kind = NoteKind::SpelledOut {
                    address: resource.address().clone(),
                    switch: hit.switch,
                    rule: rule.id.clone(),
                };
                observations.note(Some(candidate.place()), kind);
            }
        }
        if hits.is_empty() && switches.is_empty() || candidate.is_excepted_from(rule) {
            continue;
        }
        let (switches, mut withheld_switches): (Vec<_>, Vec<_>) =
            switches.into_iter().partition(|hit| state.applies(hit.truth));
        let (mut applied, mut withheld): (Vec<_>, Vec<_>) = hits.into_iter().partition(|hit| state.applies(hit.truth));
        if candidate.skips(&rule.id) {
            applied.retain(Hit::is_usable);
            withheld.clear();
            withheld_switches.clear();
        } else {
            is_unjudged |= applied.iter().any(|hit| !hit.is_usable() && matches!(hit.evidence, Evidence::None));
            applied.retain(|hit| candidate.vet(hit, Some(rule), observations));
            withheld.retain(Hit::is_usable);
        }
        wishes.push(Wish { rule, applied, withheld, switches, withheld_switches });
    }
    if is_unjudged {
        candidate.report_unjudged(observations);
    }
    hold_contradictions(candidate, &mut wishes);
    wishes
}

/// A rule never changes a value that the user's own code spells out.
fn is_open_to_rules(candidate: Candidate, hit: &mut SwitchHit) -> bool {
    match candidate.resource.setting(hit.switch) {
        Some(setting) if setting.value.is_none() => {
            hit.hold = Some(Hold::ComputedSwitch(hit.switch));
            true
        }
        Some(setting) => candidate.is_someone_elses(setting.part),
        None => true,
    }
}

fn hold_contradictions(candidate: Candidate, wishes: &mut [Wish]) {
    let effective = wishes.iter().filter(|wish| !wish.switches.is_empty() && !candidate.skips(&wish.rule.id));
    let wanted: Vec<_> = effective.flat_map(|wish| &wish.switches).map(|hit| (hit.switch, hit.value)).collect();
    for hit in wishes.iter_mut().flat_map(|wish| &mut wish.switches) {
        if wanted.contains(&(hit.switch, !hit.value)) {
            hit.hold.get_or_insert(Hold::Contradicted(hit.switch));
        }
    }
}

pub(super) fn propose(candidate: Candidate, observations: &mut Observations) -> Vec<Proposal> {
    let wishes = wishes(candidate, &PathSet::default(), observations);
    let effective = wishes.iter().filter(|wish| !candidate.skips(&wish.rule.id)).flat_map(|wish| &wish.applied);
    let written: PathSet = effective.filter(|hit| hit.hold.is_none()).map(|hit| &hit.path).collect();
    // `tags` makes `tags["a"]` needless, whichever rule wants which.
    let is_needless = |hit: &Hit| written.has_parent_of(&hit.path) || hit.hold.is_some() && written.contains(&hit.path);

    let mut proposals = Vec::new();
    for wish in &wishes {
        let rule = wish.rule;
        let (fixable, held) = Share::of(wish.applied.iter().filter(|hit| !is_needless(hit)), &wish.switches).split();
        let mut propose = |share: &Share, action| {
            let proposal = candidate.propose(Ground::Rule(Arc::clone(rule)), share.paths(), Cause::Evident, action);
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
            Share::of(wish.withheld.iter().filter(|hit| !written.covers(&hit.path)), &wish.withheld_switches);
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
        observations.offers.push(Offer { rule: rule.id.clone(), subject: candidate.subject(), paths, set, doubt });
    }
}

/// Those hits of one rule that make one finding.
struct Share<'h> {
    hits: Vec<&'h Hit>,
    switches: Vec<&'h SwitchHit>,
}

impl<'h> Share<'h> {
    fn of(hits: impl Iterator<Item = &'h Hit>, switches: &'h [SwitchHit]) -> Self {
        Self { hits: hits.collect(), switches: switches.iter().collect() }
    }

    /// What may be written, and what is left to a person.
    fn split(mut self) -> (Self, Self) {
        let hits = self.hits.extract_if(.., |hit| hit.hold.is_some()).collect();
        let switches = self.switches.extract_if(.., |hit| hit.hold.is_some()).collect();
        (self, Self { hits, switches })
    }

    fn is_empty(&self) -> bool {
        self.hits.is_empty() && self.switches.is_empty()
    }

    fn paths(&self) -> Vec<AttrPath> {
        self.hits.iter().map(|hit| hit.path.clone()).collect()
    }

    fn set(&self) -> Switches {
        self.switches.iter().map(|hit| (hit.switch, hit.value)).collect()
    }

    fn hold(&self) -> Option<Hold> {
        self.hits.iter().map(|hit| &hit.hold).chain(self.switches.iter().map(|hit| &hit.hold)).find_map(Option::clone)
    }

    fn answers(&self) -> impl Iterator<Item = (Truth, &'h Arc<Basis>)> {
        self.hits
            .iter()
            .map(|hit| (hit.truth, &hit.basis))
            .chain(self.switches.iter().map(|hit| (hit.truth, &hit.basis)))
    }

    fn bases(&self) -> impl Iterator<Item = &'h Arc<Basis>> {
        self.answers().map(|(_, basis)| basis)
    }

    fn surest(&self) -> Option<(Truth, &'h Arc<Basis>)> {
        self.answers().max_by_key(|(truth, _)| *truth)
    }
}
