//! Finds the resources that refer to another: in its own module, in those that it calls, and in its callers.

use std::cell::OnceCell;
use std::sync::Arc;

use super::condition::Companion;
use super::query::{ResourceInUse, ResourceQuery, Trace};
use crate::config::terraform::{
    Instances, Lookup, ModuleId, Outline, ReferredInstance, Referrers, Repetition, SymbolKind, Truth,
};
use crate::language::eval::{FrameId, Mention, Unresolved, Value, unknown};
use crate::project::FolderId;
use crate::project::values::{Provenance, SharedEvaluator};
use crate::system::shortcuts;

/// Callers that each call the next one twice have more chains than anyone could search.
const MOST_SEARCHES: usize = 2000;

/// What is asked of each resource that may be a companion, given how surely it is one.
pub(super) type CompanionTest<'t> = &'t dyn Fn(&ResourceInUse, Truth) -> Truth;

/// The instance that a companion has to refer to.
#[derive(Clone)]
struct SearchedInstance {
    target: ReferredInstance,
    repetition: Repetition,
}

struct CompanionSearch<'s, 'w, 'a> {
    query: ResourceQuery<'w, 'a>,
    trace: &'s Trace,
    companion: &'s Companion,
    test: CompanionTest<'s>,
}

/// A search in one world, in which the sought resource lies in the frame `home`.
struct SearchInUse<'s, 'w, 'a> {
    search: &'s CompanionSearch<'s, 'w, 'a>,
    world: &'s SharedEvaluator<'w>,
    home: FrameId,
    searched: &'s SearchedInstance,
}

impl ResourceQuery<'_, '_> {
    /// False if the text alone shows that no such resource refers to this one.
    pub(super) fn may_have_companion(self, companion: &Companion) -> bool {
        let own = self.module.values.outline();
        let mention =
            Mention::Resource { frame: FrameId::FIRST, address: self.resource.address().clone(), instance: None };
        self.may_find_within(companion, self.folder.0) && self.is_referred_to(companion, own, self.folder, &mention)
            || self.may_find_above(companion, self.folder) && self.may_be_referred_to_above(companion, self.folder)
    }

    /// Whether the folder's own text leads from `mention` to a companion, or to a module that has one.
    fn is_referred_to(self, companion: &Companion, own: &Outline, folder: FolderId, mention: &Mention) -> bool {
        let is_referrer = |of_type| own.resources_referring(of_type, &companion.link).has(mention);
        companion.types.iter().any(is_referrer)
            || companion.types.iter().any(|of_type| self.uses.has_in_callees(folder.0, of_type))
                && self.calls_leading_to_one(companion, own, folder.0).has(mention)
    }

    /// Whether the text of some caller leads from its call to a companion, or may lead on to that caller's own callers.
    fn may_be_referred_to_above(self, companion: &Companion, folder: FolderId) -> bool {
        self.uses.calls_of(folder).any(|(caller, call)| {
            let Some(own) = self.uses.outline(caller) else { return false };
            self.is_referred_to(companion, &own, caller, &Mention::Module(call.to_owned()))
                || self.may_find_above(companion, caller)
        })
    }

    fn calls_leading_to_one(self, companion: &Companion, own: &Outline, module: ModuleId) -> Arc<Referrers> {
        let has_one = |called: FolderId| companion.types.iter().any(|of_type| self.uses.has_below(called.0, of_type));
        own.calls_leading_to(&companion.types, |call| self.uses.called(module, call).is_some_and(has_one))
    }

    fn may_find_within(self, companion: &Companion, module: ModuleId) -> bool {
        companion.types.iter().any(|of_type| self.uses.has_below(module, of_type))
    }

    fn may_find_above(self, companion: &Companion, folder: FolderId) -> bool {
        companion.types.iter().any(|of_type| self.uses.has_above(folder, of_type))
            && self.uses.outline(folder).is_some_and(|outline| outline.names(SymbolKind::Output).next().is_some())
    }
}

impl ResourceInUse<'_, '_, '_> {
    /// Whether a companion passes the test, in this module or in one that it calls.
    pub fn has_companion_within(&self, companion: &Companion, test: CompanionTest) -> Truth {
        let module = self.world.borrow().resolver.module(self.frame);
        if shortcuts::are_on() && !self.query.may_find_within(companion, module) {
            return Truth::False;
        }
        let search = CompanionSearch { query: self.query, trace: self.trace, companion, test };
        let mention = Mention::Resource { frame: FrameId::FIRST, address: self.address.clone(), instance: None };
        let searched = OnceCell::new();
        search.in_frame(self.world, self.frame, self.frame, Some(&mention), &|| {
            searched.get_or_init(|| self.as_searched()).clone()
        })
    }

    pub fn has_companion(&self, companion: &Companion, test: CompanionTest) -> Truth {
        let found = attempt(self.world, || {
            self.has_companion_within(companion, test).or(|| {
                let search = CompanionSearch { query: self.query, trace: self.trace, companion, test };
                let is_asked_about = self.is_in_own_module() && self.frame == FrameId::FIRST;
                if !is_asked_about || !self.query.may_find_above(companion, self.query.folder) {
                    return Truth::False;
                }
                self.trace.has_asked_callers.set(true);
                search.in_callers(self.world, self.query.folder, &self.as_searched())
            })
        });
        if found != Truth::False {
            // Whichever attempt read them first, the finding rests on the resource's instances.
            self.world.borrow_mut().instances(self.frame, self.blocks);
        }
        found
    }

    fn as_searched(&self) -> SearchedInstance {
        self.instances().open.iter().for_each(|stop| self.depend_on(stop));
        let key = self.instance().and_then(|instance| instance.key.clone());
        let target = ReferredInstance { calls: Vec::new(), address: self.address.clone(), key };
        SearchedInstance { target, repetition: self.instances().repetition }
    }
}

impl<'w> CompanionSearch<'_, 'w, '_> {
    /// True only if every use of the folder has a companion. The places that show it are noted in `asker`.
    fn in_callers(&self, asker: &SharedEvaluator<'w>, folder: FolderId, searched: &SearchedInstance) -> Truth {
        let uses = self.query.uses;
        if !self.query.may_be_referred_to_above(self.companion, folder) {
            return Truth::False;
        }
        let mut ask = |world: &SharedEvaluator<'w>, child: FrameId| self.in_caller(world, child, searched);
        let Ok(answers) = uses.explore_callers(self.query.asked_in(folder), &Truth::False, &mut ask) else {
            return self.trace.undecided("it has too many callers and possible values to search for a companion");
        };
        let (mut with, mut without) = (Provenance::default(), Provenance::default());
        let (mut weakest, mut strongest) = (Truth::from(!uses.is_run_in(folder, self.query.cases)), Truth::False);
        for (truth, answer) in answers.iter().filter_map(|answer| Some((answer.value?, answer))) {
            (weakest, strongest) = (weakest.min(truth), strongest.max(truth));
            let side = if truth == Truth::True { &mut with } else { &mut without };
            side.absorb(&answer.provenance);
        }
        let is_rooted = answers.iter().any(|answer| uses.is_proof(answer, folder));
        match (weakest, strongest) {
            (_, Truth::False) => Truth::False,
            (Truth::True, _) if is_rooted => {
                with.sources.iter().for_each(|source| asker.borrow_mut().resolver.reads.note(Arc::clone(source)));
                Truth::True
            }
            (Truth::True, _) => {
                self.trace.undecided("only a library gives it a companion, and that library's callers are elsewhere")
            }
            (_, Truth::Undecided) => Truth::Undecided,
            (_, Truth::True) => {
                self.trace.sides.borrow_mut().get_or_insert((with, without));
                self.trace.undecided("only some uses of the module have a companion")
            }
        }
    }

    /// `child` is the instance of the call that leads to the sought resource.
    fn in_caller(&self, world: &SharedEvaluator<'w>, child: FrameId, below: &SearchedInstance) -> Truth {
        self.trace.searches.update(|searches| searches + 1);
        let (call, folder) =
            (world.borrow().resolver.call_of(child), FolderId(world.borrow().resolver.module(FrameId::FIRST)));
        let (Some((call, key)), true) = (call, self.trace.searches.get() <= MOST_SEARCHES) else {
            return self.trace.undecided("it has too many callers to search for a companion");
        };
        let mut searched = below.clone();
        searched.target.calls.insert(0, (call.clone(), key));
        let here = match descend(world, child, &below.target.calls) {
            Ok(Some(home)) => {
                self.in_frame(world, FrameId::FIRST, home, Some(&Mention::Module(call)), &|| searched.clone())
            }
            // This use does not have that instance, so it needs no companion for it.
            Ok(None) => Truth::True,
            Err(stop) => self.trace.undecided(stop),
        };
        here.or(|| {
            if self.query.may_find_above(self.companion, folder) {
                self.in_callers(world, folder, &searched)
            } else {
                Truth::False
            }
        })
    }

    /// `mention` is how the frame's own text refers to the sought resource. Without one, that lies in a caller.
    fn in_frame(
        &self,
        world: &SharedEvaluator<'w>,
        frame: FrameId,
        home: FrameId,
        mention: Option<&Mention>,
        searched: &dyn Fn() -> SearchedInstance,
    ) -> Truth {
        let (outline, module) = (world.borrow().resolver.outline(frame), world.borrow().resolver.module(frame));
        let mut best = Truth::False;
        for of_type in &self.companion.types {
            for resources in outline.resources_referring(of_type, &self.companion.link).to(mention) {
                best = best
                    .or(|| SearchInUse { search: self, world, home, searched: &searched() }.among(frame, resources));
            }
        }
        if best == Truth::True
            || !self.companion.types.iter().any(|of_type| self.query.uses.has_in_callees(module, of_type))
        {
            return best;
        }
        for call in self.query.calls_leading_to_one(self.companion, &outline, module).names(mention) {
            best = best.or(|| attempt(world, || self.in_call(world, frame, home, call, searched)));
        }
        best
    }

    fn in_call(
        &self,
        world: &SharedEvaluator<'w>,
        frame: FrameId,
        home: FrameId,
        call: &str,
        searched: &dyn Fn() -> SearchedInstance,
    ) -> Truth {
        let Some(instances) = world.borrow_mut().instances_of_call(frame, call) else { return Truth::False };
        let mut best = Truth::False;
        for instance in &instances.list {
            best = best.or(|| {
                let entered = world.borrow_mut().enter(frame, call, instance);
                match entered {
                    Ok(Some(child)) => self.in_frame(world, child, home, None, searched),
                    Ok(None) => Truth::False,
                    Err(stop) => self.trace.undecided(stop),
                }
            });
        }
        best.and(|| SearchInUse { search: self, world, home, searched: &searched() }.exist(&instances))
    }
}

/// What a search has read is no evidence if it finds nothing.
fn attempt(world: &SharedEvaluator, search: impl FnOnce() -> Truth) -> Truth {
    let before = world.borrow().resolver.reads.mark();
    let found = search();
    if found == Truth::False {
        world.borrow_mut().resolver.reads.forget_sources_since(before);
    }
    found
}

/// `None` if one of the calls does not have that instance.
fn descend(
    world: &SharedEvaluator,
    mut frame: FrameId,
    calls: &[(String, Option<String>)],
) -> Result<Option<FrameId>, Unresolved> {
    let mut evaluator = world.borrow_mut();
    for (call, key) in calls {
        let instances = evaluator.instances_of_call(frame, call);
        if let Some(stop) = instances.as_ref().and_then(|instances| instances.open.clone()) {
            evaluator.resolver.choices.depend_on(&stop);
            return Err(stop);
        }
        let Some(instance) = instances.iter().flat_map(|all| &all.list).find(|instance| instance.key == *key) else {
            return Ok(None);
        };
        let Some(child) = evaluator.enter(frame, call, instance)? else {
            return unknown("a module on the way cannot be read");
        };
        frame = child;
    }
    Ok(Some(frame))
}

impl SearchInUse<'_, '_, '_> {
    fn among(&self, frame: FrameId, resources: &Arc<[String]>) -> Truth {
        let (link, target) = (&self.search.companion.link, (self.home, &self.searched.target));
        let linking = self.world.borrow_mut().linking_to(frame, resources, link, target);
        let try_instance = |best: Truth, (block, position): (usize, usize)| {
            best.or(|| attempt(self.world, || self.try_instance(frame, &resources[block], position)))
        };
        linking.into_iter().fold(Truth::False, try_instance)
    }

    fn try_instance(&self, frame: FrameId, name: &str, position: usize) -> Truth {
        let (&CompanionSearch { query, trace, companion, test }, world) = (self.search, self.world);
        let outline = world.borrow().resolver.outline(frame);
        let Some((address, blocks)) = &outline.resource(name) else { return Truth::False };
        let instances = OnceCell::new();
        let other = ResourceInUse { query, trace, world, frame, address, blocks, position, instances };
        let links = other.lookup(&companion.link);
        let refers = Truth::any(links.iter().map(|found| found.exists.and(|| self.refers(&other.value(found)))));
        if refers == Truth::False {
            return refers;
        }
        let truth = trace.triggered(|| test(&other, refers.min(self.exist(other.instances()))), || other.as_trigger());
        if truth == Truth::True {
            blocks.source().into_iter().for_each(|source| world.borrow_mut().resolver.reads.note(source));
        }
        truth
    }

    fn refers(&self, link: &Value) -> Truth {
        if let Value::List(list) = link {
            return Truth::any(list.items.iter().map(|element| self.refers(element)));
        }
        let (mentions, searched, trace) = (link.mentions(), &self.searched.target, self.search.trace);
        let is_searched = |mention: &Mention| match mention {
            Mention::Resource { frame, address, instance } => {
                (*frame, address) == (self.home, &searched.address)
                    && (*instance == searched.key || instance.is_none() || searched.key.is_none())
            }
            _ => false,
        };
        let is_of_its_type = |mention: &&Mention| matches!(mention, Mention::Resource { address, .. } if address.resource_type() == searched.address.resource_type());
        // A call whose instances are not known stands for all that lies in it.
        let may_hold_it = |mention: &Mention| {
            is_searched(mention)
                || matches!(mention, Mention::Module(call) if searched.calls.iter().any(|(name, _)| name == call))
        };
        if mentions.certain.iter().any(is_searched) && mentions.certain.iter().filter(is_of_its_type).count() == 1 {
            Truth::True
        } else if mentions.is_unreadable || mentions.all().any(may_hold_it) {
            link.each_unresolved(&mut |stop| self.world.borrow_mut().resolver.choices.depend_on(stop));
            trace.undecided("a companion may refer to it, or to another resource")
        } else {
            Truth::False
        }
    }

    /// Whether the companion's instances are there, and reach the sought one.
    fn exist(&self, instances: &Instances) -> Truth {
        let (SearchedInstance { target: searched, repetition }, trace) = (self.searched, self.search.trace);
        let is_whole_resource = |name: &String| name.ends_with(searched.address.as_str());
        match &instances.open {
            // `for_each = aws_ecs_service.all` makes one for each, however many they are.
            Some(Unresolved::Unknown(open))
                if open.name.as_ref().is_some_and(is_whole_resource)
                    && self.refers(&Value::Unresolved(Unresolved::Unknown(Arc::clone(open)))) == Truth::True =>
            {
                Truth::True
            }
            Some(stop) => {
                self.world.borrow_mut().resolver.choices.depend_on(stop);
                trace.undecided(stop)
            }
            None if searched.key.is_none() && *repetition == Repetition::ForEach => {
                trace.undecided("a companion may serve only some of its instances")
            }
            None => instances.exist,
        }
    }
}
