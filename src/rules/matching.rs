//! What a rule wants on one resource, in all the uses of its module.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

use super::condition::{Condition, IgnoreItem};
use super::decision::Decision;
use super::hit::{Basis, Doubt, FlagHit, Hit, Hits};
use super::query::{ResourceInUse, ResourceQuery, Trace};
use super::rule::{Case, Rule};
use crate::config::terraform::{Evidence, Truth};
use crate::language::address::{ModulePath, ResourceAddress};
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;
use crate::project::values::{Answer, Cases, Provenance, TooMany};
use crate::system::shortcuts;

/// One thing that a rule asks for: an entry in `ignore_changes`, a value for a flag, or its cure.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Effect {
    Path(AttrPath),
    LifecycleFlag(LifecycleFlag, bool),
    Cure,
}

/// An effect, how surely the rule wants it, and why it must not be written.
type WantedEffect = (Effect, Truth, Option<Decision>);

/// What one case says about one instance in one use. `None` if the use has no instance, and so no say.
type UseResult = (Option<Vec<WantedEffect>>, Trace);

/// What one case says about a resource in all the uses of its module together.
#[derive(Default)]
struct Consensus {
    wanted: Vec<WantedEffect>,
    basis: Option<Arc<Basis>>,
    has_guessed_version: bool,
    depends_on_callers: bool,
}

impl Rule {
    pub fn names_a_module_call(&self) -> bool {
        self.cases.iter().flat_map(|case| &case.resources).any(|pattern| pattern.names_a_module_call())
    }

    /// What the rule wants on the resource that is not in force yet. `paths` are the calls that lead to it.
    pub fn hits(&self, query: ResourceQuery, paths: &[ModulePath]) -> Hits {
        let ResourceQuery { module, resource, .. } = query;
        let (mut hits, mut flags) = (Vec::new(), Vec::<FlagHit>::new());
        let resource_type = resource.resource_type();
        for case in self.cases.iter().filter(|case| case.advice.is_none()) {
            let patterns =
                case.patterns_for(resource_type).filter(|pattern| pattern.matches(resource.address(), paths));
            let Some(is_exact_type) = patterns.map(|pattern| pattern.resource_type.is_exact()).max() else { continue };
            let consensus = case.consensus(query);
            let unread = if consensus.has_guessed_version { module.provider(resource).unread.clone() } else { None };
            let other_call = case.unnamed_call(resource.address(), paths);
            let holds_in_every_use = case.written_conditions.is_empty()
                || consensus.wanted.iter().any(|(_, truth, _)| *truth == Truth::True);
            for (want, mut truth, decision) in consensus.wanted {
                // The entries of a case work together, and a use that leaves the argument out has nothing against one.
                if holds_in_every_use && case.ignores_if_set(&want) {
                    truth = Truth::True;
                }
                let decision = decision.or_else(|| case.manual.clone().map(Decision::ByRule));
                let decision = decision.or_else(|| other_call.cloned().map(Decision::OtherCall));
                let path = match want {
                    Effect::Path(path) => path,
                    Effect::Cure => continue,
                    Effect::LifecycleFlag(flag, value) => {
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

    fn ignores_if_set(&self, want: &Effect) -> bool {
        self.ignore
            .iter()
            .any(|target| matches!((target, want), (IgnoreItem::IfSet(own), Effect::Path(path)) if own == path))
    }

    /// How surely the conditions of a case that advises hold, and what that rests on. `None` if they are false.
    pub(super) fn holds(&self, query: ResourceQuery) -> Option<(Truth, Arc<Basis>)> {
        let consensus = self.consensus(query);
        Some((consensus.wanted.first()?.1, consensus.basis.unwrap_or_default()))
    }

    fn effects_without_path(&self) -> impl Iterator<Item = Effect> {
        let flags = self.set.iter().map(|(&flag, &value)| Effect::LifecycleFlag(flag, value));
        flags.chain(self.advice.iter().map(|_| Effect::Cure))
    }

    fn consensus(&self, query: ResourceQuery) -> Consensus {
        let ResourceQuery { module, resource, .. } = query;
        let (mut fixed, mut needs_values) = (self.effects_without_path().collect::<Vec<_>>(), false);
        for target in &self.ignore {
            match target {
                IgnoreItem::Path(path) | IgnoreItem::IfSet(path) if query.is_already_ignored(path) => {}
                IgnoreItem::Path(path) => fixed.push(Effect::Path(path.clone())),
                IgnoreItem::KeysCalling { function, .. } | IgnoreItem::ArgumentsCalling { function, .. } => {
                    needs_values |= module.resource_may_call(resource, function)
                }
                IgnoreItem::IfSet(_) | IgnoreItem::CompanionKeys { .. } => needs_values = true,
            }
        }
        let all_fixed = |truth| fixed.iter().map(|want| (want.clone(), truth, None)).collect();
        if !needs_values && (self.written_conditions.is_empty() || fixed.is_empty()) {
            return Consensus { wanted: all_fixed(Truth::True), ..Consensus::default() };
        }
        let has_no_target = || fixed.is_empty() && self.ignore.iter().all(|target| query.lacks_target(target));
        let is_false = || !query.needs_disproof && self.conditions().iter().any(|each| query.rules_out(each));
        if shortcuts::are_on() && (has_no_target() || is_false()) {
            return Consensus::default();
        }
        if query.needs_disproof {
            return self.consensus_in(query, Cases::Possible, &fixed);
        }
        let likely = self.consensus_in(query, Cases::Likely, &fixed);
        let is_certain = |(_, truth, _): &WantedEffect| *truth == Truth::True;
        let can_be_objected_to = likely.depends_on_callers || !shortcuts::are_on();
        if query.cases == Cases::Likely || !likely.wanted.iter().any(is_certain) || !can_be_objected_to {
            return likely;
        }
        likely.objected_to(&self.consensus_in(query, Cases::Possible, &fixed))
    }

    /// `fixed` is what the case wants whatever the values are.
    fn consensus_in(&self, query: ResourceQuery, cases: Cases, fixed: &[Effect]) -> Consensus {
        let tells_instances_apart = self.conditions().iter().any(Condition::asks_about_others)
            || self.ignore.iter().any(|target| matches!(target, IgnoreItem::CompanionKeys { .. }));
        let query = ResourceQuery { cases, tells_instances_apart, ..query };
        let Ok(answers) = self.results(query, fixed, false) else { return self.past_the_limit(query, fixed) };
        let consensus = Consensus::of(answers);
        if !consensus.is_undecided() || !query.resource.may_have_no_instance() {
            return consensus;
        }
        // The uses in which the resource has no instance have no say.
        match self.results(query, fixed, true) {
            Ok(answers) if answers.iter().any(|answer| matches!(answer.value, Some((Some(_), _)))) => {
                // Another caller may give it an instance.
                Consensus { depends_on_callers: true, ..Consensus::of(answers) }
            }
            _ => consensus,
        }
    }

    /// The answer when there are too many uses to try: all that the case could want is undecided.
    fn past_the_limit(&self, query: ResourceQuery, fixed: &[Effect]) -> Consensus {
        let wanted = fixed.iter().cloned().chain(self.written_paths(query)).map(|want| (want, Truth::Undecided, None));
        let basis = Some(Arc::new(Basis { doubt: Some(Doubt::TooMany), ..Basis::default() }));
        Consensus { wanted: wanted.collect(), basis, ..Consensus::default() }
    }

    /// The `if_set` paths that the block may set.
    fn written_paths(&self, query: ResourceQuery) -> impl Iterator<Item = Effect> {
        self.ignore.iter().filter_map(move |target| match target {
            IgnoreItem::IfSet(path) if !query.is_already_ignored(path) && !query.lacks_target(target) => {
                Some(Effect::Path(path.clone()))
            }
            _ => None,
        })
    }

    /// Tries the case on each use. With `needs_instance`, a use in which the resource has no instance has no say.
    fn results(
        &self,
        query: ResourceQuery,
        fixed: &[Effect],
        needs_instance: bool,
    ) -> Result<Vec<Answer<UseResult>>, TooMany> {
        let question = |subject: &ResourceInUse| {
            if needs_instance && subject.exists() == Truth::False {
                return None;
            }
            let holds =
                self.conditions().iter().fold(Truth::True, |truth, condition| truth.and(|| subject.decide(condition)));
            let mut wanted = Vec::new();
            if holds != Truth::False {
                let paths = self.ignore.iter().flat_map(|target| subject.expand(target));
                let paths = paths.filter(|(path, truth, _)| *truth != Truth::False && !query.is_already_ignored(path));
                wanted.extend(paths.map(|(path, truth, decision)| (Effect::Path(path), truth.min(holds), decision)));
                wanted.extend(self.effects_without_path().map(|want| (want, holds, None)));
            }
            Some(wanted)
        };
        // Once all that can be wanted is undecided in one use, no other use can change that.
        let is_bounded = self.ignore.iter().all(|target| matches!(target, IgnoreItem::Path(_) | IgnoreItem::IfSet(_)));
        let most = fixed.len() + self.written_paths(query).count();
        let is_final = |wanted: &Option<Vec<WantedEffect>>| {
            let undecided = wanted.iter().flatten().filter(|(_, truth, _)| *truth == Truth::Undecided);
            is_bounded && undecided.count() == most
        };
        query.in_each_use(question, is_final)
    }
}

impl Consensus {
    /// A path is wanted for certain only if every use wants it for certain.
    fn of(answers: Vec<Answer<UseResult>>) -> Self {
        let (mut results, mut depends_on_callers) = (Vec::new(), false);
        for answer in answers {
            depends_on_callers |= answer.depends_on_callers;
            if let Some((Some(wanted), trace)) = answer.value {
                depends_on_callers |= trace.has_asked_callers.get();
                results.push((wanted, trace, answer.provenance));
            }
        }
        let mut votes: IndexMap<_, (usize, Option<Decision>)> = IndexMap::new();
        for (wanted, ..) in &results {
            let mut certain = HashSet::default();
            for (path, truth, decision) in wanted {
                let (count, held) = votes.entry(path).or_insert_with(|| (0, decision.clone()));
                if *truth == Truth::True && certain.insert(path) {
                    *count += 1;
                    *held = decision.clone().or_else(|| if *count > 1 { held.take() } else { None });
                }
            }
        }
        let truth = |count| if count == results.len() { Truth::True } else { Truth::Undecided };
        let wanted =
            votes.into_iter().map(|(path, (count, decision))| (path.clone(), truth(count), decision)).collect();
        let has_guessed_version = results.iter().any(|(_, trace, _)| trace.has_guessed_version.get());
        let mut consensus = Self { wanted, basis: None, has_guessed_version, depends_on_callers };
        if !consensus.wanted.is_empty() {
            let mut all = Provenance::default();
            results.iter().for_each(|(.., provenance)| all.absorb(provenance));
            let doubt = if consensus.is_undecided() { Some(doubt(&results, consensus.wanted.len())) } else { None };
            let triggers: IndexSet<_> = results.iter().flat_map(|(_, trace, _)| trace.triggers.take()).collect();
            let (sources, triggers) = (all.sources.cloned().collect(), triggers.into_iter().collect());
            consensus.basis = Some(Arc::new(Basis { sources, triggers, doubt }));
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

/// Explains why the uses give no certain answer. `paths` is how many are wanted in any use.
fn doubt(results: &[(Vec<WantedEffect>, Trace, Provenance)], paths: usize) -> Doubt {
    let (mut wanting, mut not_wanting) = (Provenance::default(), Provenance::default());
    for (wanted, trace, provenance) in results {
        if wanted.iter().any(|(_, truth, _)| *truth == Truth::Undecided) {
            return match trace.sides.take() {
                Some((with, without)) => disagreement(with, without),
                None => Doubt::Unknown(
                    trace.unknown.take().unwrap_or_else(|| "a value that it tests is not known".to_owned()),
                ),
            };
        }
        let side = if wanted.len() >= paths { &mut wanting } else { &mut not_wanting };
        side.absorb(provenance);
    }
    disagreement(wanting, not_wanting)
}

fn disagreement(yes: Provenance, no: Provenance) -> Doubt {
    let only_in = |one: &Provenance, other: &Provenance| {
        let callers = one.callers.cloned().filter(|line| !other.callers.contains(line));
        let sources = one.sources.cloned().filter(|line| !other.sources.contains(line));
        callers.chain(sources).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    let (for_it, against_it) = (only_in(&yes, &no), only_in(&no, &yes));
    match yes.open.or(no.open) {
        Some(reason) if for_it.is_empty() || against_it.is_empty() => Doubt::Unknown(reason),
        _ => Doubt::Disagreement(for_it, against_it),
    }
}
