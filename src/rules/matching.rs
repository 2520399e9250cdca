//! What a rule wants on one resource, in all the uses of its module.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::condition::{Condition, Target};
use super::decision::Decision;
use super::hit::{Basis, Doubt, FlagHit, Hit, Hits};
use super::rule::{Case, Rule};
use super::subject::{Inquiry, Subject, Trace};
use crate::config::terraform::{Evidence, Truth};
use crate::language::address::{ModulePath, ResourceAddress};
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;
use crate::project::values::{Answer, Cases, Provenance, TooMany};
use crate::system::shortcuts;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Want {
    Path(AttrPath),
    LifecycleFlag(LifecycleFlag, bool),
}

/// With how surely it is meant, and why it must not be written.
type Wanted = (Want, Truth, Option<Decision>);

/// What one case says about one instance in one use. `None` if the use has no instance, and so no say.
type Verdict = (Option<Vec<Wanted>>, Trace);

/// The same for all uses together.
#[derive(Default)]
struct Consensus {
    wanted: Vec<Wanted>,
    basis: Option<Arc<Basis>>,
    has_guessed_version: bool,
    depends_on_callers: bool,
}

impl Rule {
    pub fn names_a_module_call(&self) -> bool {
        self.cases.iter().flat_map(|case| &case.resources).any(|pattern| pattern.names_a_module_call())
    }

    /// What the rule wants on the resource that is not in force yet. `paths` are the calls that lead to it.
    pub fn hits(&self, inquiry: Inquiry, paths: &[ModulePath]) -> Hits {
        let Inquiry { module, resource, .. } = inquiry;
        let (mut hits, mut flags) = (Vec::new(), Vec::<FlagHit>::new());
        let resource_type = resource.resource_type();
        for case in &self.cases {
            let patterns =
                case.patterns_for(resource_type).filter(|pattern| pattern.matches(resource.address(), paths));
            let Some(is_exact_type) = patterns.map(|pattern| pattern.resource_type.is_exact()).max() else { continue };
            let consensus = case.consensus(inquiry);
            let unread = if consensus.has_guessed_version { module.provider(resource).unread.clone() } else { None };
            let other_call = case.unnamed_call(resource.address(), paths);
            let holds_in_every_use =
                case.conditions.is_empty() || consensus.wanted.iter().any(|(_, truth, _)| *truth == Truth::True);
            for (want, mut truth, decision) in consensus.wanted {
                // The entries of a case work together, and a use that leaves the argument out has nothing against one.
                if holds_in_every_use && case.ignores_if_set(&want) {
                    truth = Truth::True;
                }
                let decision = decision.or_else(|| case.manual.clone().map(Decision::ByRule));
                let decision = decision.or_else(|| other_call.cloned().map(Decision::OtherCall));
                let path = match want {
                    Want::Path(path) => path,
                    Want::LifecycleFlag(flag, value) => {
                        // A later case is the more particular one, unless it is less certain.
                        flags.retain(|other| other.flag != flag || other.truth > truth);
                        if flags.iter().all(|other| other.flag != flag) {
                            let basis = consensus.basis.clone().unwrap_or_default();
                            flags.push(FlagHit { flag, value, truth, decision, basis });
                        }
                        continue;
                    }
                };
                let mut hit = Hit::new(module, resource, path, is_exact_type);
                hit.truth = truth;
                hit.basis = consensus.basis.clone().unwrap_or(hit.basis);
                let by_version = unread.clone().map(|(file, _)| Decision::UnreadConstraints(file));
                hit.decision = decision.or(hit.decision).or(by_version);
                // A built-in rule was checked against the indexed versions, and vouches for no others.
                if self.is_built_in && matches!(hit.evidence, Evidence::None) && module.is_provider_indexed(resource) {
                    hit.is_exact_type = false;
                }
                hits.push(hit);
            }
        }
        if hits.len() > 1 {
            hits.sort_by_key(|hit| !hit.truth);
            let mut seen = HashSet::default();
            hits.retain(|hit| seen.insert(hit.path.clone()));
        }
        flags.retain(|hit| !resource.is_set_to(hit.flag, hit.value));
        Hits { paths: hits, flags }
    }
}

impl Case {
    /// One of the calls that lead to the resource, if no pattern names it.
    fn unnamed_call<'p>(&self, resource: &ResourceAddress, paths: &'p [ModulePath]) -> Option<&'p ModulePath> {
        let patterns = || self.patterns_for(resource.resource_type());
        if patterns().any(|pattern| pattern.matches(resource, &[])) {
            return None;
        }
        paths.iter().find(|path| !patterns().any(|pattern| pattern.matches(resource, std::slice::from_ref(path))))
    }

    fn ignores_if_set(&self, want: &Want) -> bool {
        self.ignore.iter().any(|target| matches!((target, want), (Target::IfSet(own), Want::Path(path)) if own == path))
    }

    fn flags(&self) -> impl Iterator<Item = Want> {
        self.set.iter().map(|(&flag, &value)| Want::LifecycleFlag(flag, value))
    }

    fn consensus(&self, inquiry: Inquiry) -> Consensus {
        let Inquiry { module, resource, .. } = inquiry;
        let (mut fixed, mut needs_values) = (Vec::from_iter(self.flags()), false);
        for target in &self.ignore {
            match target {
                Target::Path(path) | Target::IfSet(path) if inquiry.is_settled(path) => {}
                Target::Path(path) => fixed.push(Want::Path(path.clone())),
                Target::KeysCalling { function, .. } | Target::ArgumentsCalling { function, .. } => {
                    needs_values |= module.resource_may_call(resource, function)
                }
                Target::IfSet(_) | Target::CompanionKeys { .. } => needs_values = true,
            }
        }
        let all_fixed = |truth| fixed.iter().map(|want| (want.clone(), truth, None)).collect();
        if !needs_values && (self.conditions.is_empty() || fixed.is_empty()) {
            return Consensus { wanted: all_fixed(Truth::True), ..Consensus::default() };
        }
        let has_no_target = || fixed.is_empty() && self.ignore.iter().all(|target| inquiry.lacks_target(target));
        let is_false = || !inquiry.needs_disproof && self.conditions.iter().any(|each| inquiry.rules_out(each));
        if shortcuts::are_on() && (has_no_target() || is_false()) {
            return Consensus::default();
        }
        if inquiry.needs_disproof {
            return self.consensus_in(inquiry, Cases::Possible, &fixed);
        }
        let likely = self.consensus_in(inquiry, Cases::Likely, &fixed);
        let is_certain = |(_, truth, _): &Wanted| *truth == Truth::True;
        let can_be_objected_to = likely.depends_on_callers || !shortcuts::are_on();
        if inquiry.cases == Cases::Likely || !likely.wanted.iter().any(is_certain) || !can_be_objected_to {
            return likely;
        }
        likely.objected_to(&self.consensus_in(inquiry, Cases::Possible, &fixed))
    }

    /// `fixed` is what the case wants whatever the values are.
    fn consensus_in(&self, inquiry: Inquiry, cases: Cases, fixed: &[Want]) -> Consensus {
        let tells_instances_apart = self.conditions.iter().any(Condition::asks_about_others)
            || self.ignore.iter().any(|target| matches!(target, Target::CompanionKeys { .. }));
        let inquiry = Inquiry { cases, tells_instances_apart, ..inquiry };
        let Ok(answers) = self.verdicts(inquiry, fixed, false) else { return self.past_the_limit(inquiry, fixed) };
        let consensus = Consensus::of(answers);
        if !consensus.is_undecided() || !inquiry.resource.may_have_no_instance() {
            return consensus;
        }
        // The uses in which the resource has no instance have no say.
        match self.verdicts(inquiry, fixed, true) {
            Ok(answers) if answers.iter().any(|answer| matches!(answer.value, Some((Some(_), _)))) => {
                // Another caller may give it an instance.
                Consensus { depends_on_callers: true, ..Consensus::of(answers) }
            }
            _ => consensus,
        }
    }

    /// All that the case could want is undecided.
    fn past_the_limit(&self, inquiry: Inquiry, fixed: &[Want]) -> Consensus {
        let wanted =
            fixed.iter().cloned().chain(self.written_paths(inquiry)).map(|want| (want, Truth::Undecided, None));
        let basis = Some(Arc::new(Basis { sources: Vec::new(), doubt: Some(Doubt::TooMany) }));
        Consensus { wanted: wanted.collect(), basis, ..Consensus::default() }
    }

    /// Those that are wanted only if they are set, and that the block may set.
    fn written_paths(&self, inquiry: Inquiry) -> impl Iterator<Item = Want> {
        self.ignore.iter().filter_map(move |target| match target {
            Target::IfSet(path) if !inquiry.is_settled(path) && !inquiry.lacks_target(target) => {
                Some(Want::Path(path.clone()))
            }
            _ => None,
        })
    }

    /// With `needs_instance`, a use in which the resource has none gives no verdict.
    fn verdicts(
        &self,
        inquiry: Inquiry,
        fixed: &[Want],
        needs_instance: bool,
    ) -> Result<Vec<Answer<Verdict>>, TooMany> {
        let question = |subject: &Subject| {
            if needs_instance && subject.exists() == Truth::False {
                return None;
            }
            let holds =
                self.conditions.iter().fold(Truth::True, |truth, condition| truth.and(|| subject.decide(condition)));
            let mut wanted = Vec::new();
            if holds != Truth::False {
                let paths = self.ignore.iter().flat_map(|target| subject.expand(target));
                let paths = paths.filter(|(path, truth, _)| *truth != Truth::False && !inquiry.is_settled(path));
                wanted.extend(paths.map(|(path, truth, decision)| (Want::Path(path), truth.min(holds), decision)));
                wanted.extend(self.flags().map(|want| (want, holds, None)));
            }
            Some(wanted)
        };
        // Once all that can be wanted is undecided in one use, no other use can change that.
        let is_bounded = self.ignore.iter().all(|target| matches!(target, Target::Path(_) | Target::IfSet(_)));
        let most = fixed.len() + self.written_paths(inquiry).count();
        let is_final = |wanted: &Option<Vec<Wanted>>| {
            let undecided = wanted.iter().flatten().filter(|(_, truth, _)| *truth == Truth::Undecided);
            is_bounded && undecided.count() == most
        };
        inquiry.in_each_use(question, is_final)
    }
}

impl Consensus {
    /// A path is wanted for certain only if every use wants it for certain.
    fn of(answers: Vec<Answer<Verdict>>) -> Self {
        let (mut verdicts, mut depends_on_callers) = (Vec::new(), false);
        for answer in answers {
            depends_on_callers |= answer.depends_on_callers;
            if let Some((Some(wanted), trace)) = answer.value {
                depends_on_callers |= trace.has_asked_callers.get();
                verdicts.push((wanted, trace, answer.provenance));
            }
        }
        let mut votes: IndexMap<_, (usize, Option<Decision>)> = IndexMap::new();
        for (wanted, ..) in &verdicts {
            let mut certain = HashSet::default();
            for (path, truth, decision) in wanted {
                let (count, held) = votes.entry(path).or_insert_with(|| (0, decision.clone()));
                if *truth == Truth::True && certain.insert(path) {
                    *count += 1;
                    *held = decision.clone().or_else(|| if *count > 1 { held.take() } else { None });
                }
            }
        }
        let truth = |count| if count == verdicts.len() { Truth::True } else { Truth::Undecided };
        let wanted =
            votes.into_iter().map(|(path, (count, decision))| (path.clone(), truth(count), decision)).collect();
        let has_guessed_version = verdicts.iter().any(|(_, trace, _)| trace.has_guessed_version.get());
        let mut consensus = Self { wanted, basis: None, has_guessed_version, depends_on_callers };
        if !consensus.wanted.is_empty() {
            let mut all = Provenance::default();
            verdicts.iter().for_each(|(.., provenance)| all.absorb(provenance));
            let doubt = if consensus.is_undecided() { Some(doubt(&verdicts, consensus.wanted.len())) } else { None };
            consensus.basis = Some(Arc::new(Basis { sources: Vec::from_iter(all.sources), doubt }));
        }
        consensus
    }

    /// What is certain in the likely cases stays so only if it is in all possible ones.
    fn objected_to(mut self, possible: &Self) -> Self {
        let certain: HashSet<_> =
            possible.wanted.iter().filter(|(_, truth, _)| *truth == Truth::True).map(|(want, ..)| want).collect();
        let mut has_objection = false;
        for (_, truth, _) in self.wanted.iter_mut().filter(|(want, ..)| !certain.contains(want)) {
            has_objection |= std::mem::replace(truth, Truth::Undecided) == Truth::True;
        }
        if has_objection { Self { basis: possible.basis.clone(), ..self } } else { self }
    }

    fn is_undecided(&self) -> bool {
        self.wanted.iter().any(|(_, truth, _)| *truth == Truth::Undecided)
    }
}

/// `paths` is how many are wanted in any use.
fn doubt(verdicts: &[(Vec<Wanted>, Trace, Provenance)], paths: usize) -> Doubt {
    let (mut wanting, mut not_wanting) = (Provenance::default(), Provenance::default());
    for (wanted, trace, provenance) in verdicts {
        if wanted.iter().any(|(_, truth, _)| *truth == Truth::Undecided) {
            return match trace.sides.take() {
                Some((with, without)) => disagreement(with, without),
                None => Doubt::Unknown(
                    trace.unknown.take().unwrap_or_else(|| "a value that it tests is not known".to_owned()),
                ),
            };
        }
        if wanted.len() >= paths { &mut wanting } else { &mut not_wanting }.absorb(provenance);
    }
    disagreement(wanting, not_wanting)
}

fn disagreement(yes: Provenance, no: Provenance) -> Doubt {
    let only_in = |one: &Provenance, other: &Provenance| {
        let callers = one.callers.difference(&other.callers);
        Vec::from_iter(callers.chain(one.sources.difference(&other.sources)).cloned().collect::<BTreeSet<_>>())
    };
    let (for_it, against_it) = (only_in(&yes, &no), only_in(&no, &yes));
    match yes.open.or(no.open) {
        Some(reason) if for_it.is_empty() || against_it.is_empty() => Doubt::Unknown(reason),
        _ => Doubt::Disagreement(for_it, against_it),
    }
}
