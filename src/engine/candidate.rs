//! One resource, as a command is given it.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::advice::{Reach, SuggestedEdit};
use super::analysis::Analysis;
use super::cause::Cause;
use super::log::{Fault, FaultKind, Gap, GapCause, Log};
use super::place::{Place, Subject};
use super::placement::Planned;
use super::proposal::{Action, Proposal, RuleOrCheck};
use super::view::ModuleView;
use crate::config::schema::Shape;
use crate::config::terraform::{Evidence, Lookup, Matched, Module, Part, Resource};
use crate::language::address::{Address, ModulePath, ResourcePattern};
use crate::language::edit::{Argument, Comment};
use crate::language::eval::{CollectionKind, Mention, Value};
use crate::language::lifecycle::Lifecycle;
use crate::language::secrets::{has_secret_reference, is_secret_name};
use crate::language::syntax::{AttrPath, Step};
use crate::plan::{Difference, ResourceBlock};
use crate::project::{FolderKind, call_of_installed};
use crate::rules::{Basis, Decision, Hit, Protected, ResourceQuery, Rule, RuleSet};
use crate::write::{ListEntry, Obstacle, Operation, TargetBlock, TargetKind};

/// A resource in one folder, as Terraform or OpenTofu reads it, with the rules that hold there.
#[derive(Clone, Copy)]
pub struct Candidate<'c, 'a> {
    pub view: &'c ModuleView<'c>,
    pub module: &'c Module<'a>,
    pub resource: &'c Resource<'a>,
    pub rules: &'c RuleSet,
    pub writes_comments: bool,
    /// False if another folder, or the other tool's reading, counts this very block.
    pub is_counted: bool,
    /// Whether Terraform and OpenTofu do not both have it, with the same list.
    pub differs_by_dialect: bool,
    /// All that is said about the resource shares it.
    pub known_subject: &'c OnceCell<Arc<Subject>>,
}

impl<'c, 'a> Candidate<'c, 'a> {
    pub fn analysis(self) -> &'c Analysis<'c> {
        self.view.analysis
    }

    pub fn subject(self) -> Arc<Subject> {
        Arc::clone(self.known_subject.get_or_init(|| Arc::new(self.view.subject(self.resource))))
    }

    pub fn place(self) -> Place {
        self.subject().place.clone()
    }

    /// Where one of its instances is shown. In an installed module, that is the instance's own call.
    pub fn place_of(self, planned: Planned) -> Place {
        let call = call_of_installed(self.view.analysis.graph, self.view.id, &planned.instance.address.block.module);
        call.map_or_else(|| self.place(), |call| Place::of_reported(&call))
    }

    pub fn address(self) -> Address {
        self.view.address(self.resource)
    }

    pub fn instances(self) -> &'c [Planned<'c>] {
        self.view.placed.and_then(|placed| placed.instances.get(self.resource.address())).map_or(&[], Vec::as_slice)
    }

    pub fn query(self) -> ResourceQuery<'c, 'a> {
        ResourceQuery::new(self.module, self.resource, self.view.id, self.analysis().uses)
    }

    /// What an entry for the path would hide changes to.
    pub fn protection(self, path: &AttrPath, change: Option<&Difference>) -> Option<Protected> {
        self.query().protection(self.rules, path, change)
    }

    pub fn reach(self) -> Reach {
        match self.view.folder.kind {
            FolderKind::Installed { .. } => Reach::Installed,
            FolderKind::Vendored(_) => Reach::Vendored,
            _ if matches!(self.view.destination(self.resource.first), Err(Obstacle::ModuleOutside(_))) => {
                Reach::Override
            }
            _ => Reach::Plain,
        }
    }

    /// Whether an entry can be written only by a run with one more flag.
    pub fn needs_another_flag(self) -> bool {
        let lacks_flag = match self.reach() {
            Reach::Installed => !self.analysis().run.options.overrides_installed,
            Reach::Override => true,
            Reach::Plain | Reach::Vendored | Reach::Downloaded => false,
        };
        lacks_flag && !self.view.is_editable(self.resource.list_part())
    }

    /// What `add` or `remove` has to be told to reach this resource.
    pub fn suggested_edit(self, lifecycle: Lifecycle) -> Box<SuggestedEdit> {
        let mut address = self.address();
        if matches!(self.reach(), Reach::Plain | Reach::Override) {
            address.module = ModulePath::ROOT;
        }
        let file = match self.view.analysis.focus.unit_reading(self.view.id) {
            Some(node) if self.reach() == Reach::Override => node.unit.path.clone(),
            _ => self.place().file,
        };
        Box::new(SuggestedEdit { resources: ResourcePattern::of_block(&address), lifecycle, file, reach: self.reach() })
    }

    /// The same for an edit to a list that is reported in `file`. If that is an override file, the PATH has to hold
    /// the resource's own block too.
    pub fn suggested_edit_in(self, file: &Path, lifecycle: Lifecycle) -> Box<SuggestedEdit> {
        let (mut edit, own) = (self.suggested_edit(lifecycle), self.place().file);
        edit.file = file.parent().filter(|&parent| file != own && own.parent() == Some(parent)).unwrap_or(file).into();
        edit
    }

    /// The patterns of `add` or `remove` that are about it.
    pub fn patterns(self, patterns: &[ResourcePattern]) -> impl Iterator<Item = &ResourcePattern> {
        let (view, address) = (self.view, self.resource.address());
        let named = view.analysis.focus.named.get(&view.id).map_or(&[][..], Vec::as_slice);
        patterns.iter().filter(move |pattern| {
            if pattern.is_in_the_root() && !named.iter().any(ModulePath::is_root) {
                return false;
            }
            (pattern.names_a_module_call() || !view.analysis.focus.is_only_named(view.id))
                && (pattern.matches(address, view.paths()) || pattern.matches(address, named))
        })
    }

    /// Whether the rule's `except` names it.
    pub fn is_excepted_from(self, rule: &Rule) -> bool {
        if rule.except.is_empty() {
            return false;
        }
        // An entry reaches every call of the module, so an exception for one of them counts.
        let in_call =
            |module: &ModulePath| Address { module: module.clone(), resource: self.resource.address().clone() };
        let addresses: Vec<_> = self.view.paths().iter().map(in_call).chain([self.address()]).collect();
        [self.place().file.parent(), Some(&self.view.folder.directory)]
            .into_iter()
            .flatten()
            .any(|directory| addresses.iter().any(|address| rule.except.has(directory, address)))
    }

    /// Whether the resource's list covers the path, or else its provider leaves that tag alone.
    pub fn ignores(self, path: &AttrPath) -> bool {
        self.resource.ignores(path) || self.provider_ignores(path)
    }

    /// A tag that the block sets itself keeps changing, whatever the provider ignores.
    pub fn provider_ignores(self, path: &AttrPath) -> bool {
        let [Step::Attr(map), Step::Key(key)] = path.steps() else { return false };
        map == "tags"
            && self.module.provider(self.resource).source.is_aws()
            && self.view.provider_ignores(key)
            && !self.module.sets(self.resource, path)
    }

    /// The entries of the module's own that `remove --force` took out.
    pub fn forced_out(self) -> Vec<AttrPath> {
        let in_force = self.resource.list_part();
        self.view.file(in_force).ours.map(|ours| ours.removed(in_force.declaration)).unwrap_or_default()
    }

    /// Whether a skip comment or the settings keep such a finding away.
    pub fn is_silenced(self, rule_or_check: &RuleOrCheck) -> bool {
        self.skips(rule_or_check.id())
            || matches!(rule_or_check, RuleOrCheck::Check(check) if self.rules.disables(*check))
    }

    pub fn skips(self, id: &str) -> bool {
        self.resource.skips(id) || self.view.skips().iter().any(|skip| skip.names(id))
    }

    pub fn propose(self, id: impl Into<RuleOrCheck>, lifecycle: Lifecycle, cause: Cause, action: Action) -> Proposal {
        Proposal::new(self.view.id, id, self.subject(), lifecycle, cause, action)
    }

    /// The finding of a rule, which comes from hits with these bases.
    pub fn propose_by_rule<'b>(
        self,
        rule: &Arc<Rule>,
        lifecycle: Lifecycle,
        bases: impl Iterator<Item = &'b Arc<Basis>>,
        action: Action,
    ) -> Proposal {
        let grounds = self.grounds(&lifecycle.paths, bases);
        Proposal { grounds, ..self.propose(rule, lifecycle, Cause::Evident, action) }
    }

    /// Whether the counts of a report include it. A block with `count = 0` in every use stands for no resource.
    pub fn is_tallied(self) -> bool {
        let Some(count) = self.resource.argument("count").filter(|_| self.is_counted) else { return self.is_counted };
        let mut known = self.view.zero_counts.borrow_mut();
        !*known.entry(count.body_bytes().to_vec()).or_insert_with(|| {
            // To follow every `count` would double the time of a run.
            let references = count.references();
            let variables =
                references.iter().map(|each| each.start().filter(|(kind, _)| *kind == "var").map(|(_, name)| name));
            let may_be_zero = |variables: Vec<_>| {
                variables.is_empty() || self.analysis().uses.calls_may_switch_off(self.view.id, &variables)
            };
            variables.collect::<Option<_>>().is_some_and(may_be_zero) && self.query().has_no_instance()
        })
    }

    /// One of the resource's blocks, as the target of a change.
    pub fn target(self, part: Part) -> TargetBlock {
        let file = self.view.file(part);
        let kind = TargetKind::Resource {
            member: file.member.clone(),
            is_own: part.file_index == self.resource.first.file_index,
            is_in_our_override: file.ours.is_some(),
            differs_by_dialect: self.differs_by_dialect,
        };
        TargetBlock { item: part.declaration.block, kind }
    }

    /// Puts the entries and flags in force, each in the block that decides it.
    pub fn put_in_force(self, Lifecycle { paths, set }: &Lifecycle, comment: Option<Comment>) -> Action {
        let (resource, mut changes) = (self.resource, Vec::with_capacity(1 + set.len()));
        if !paths.is_empty() {
            let entries = Operation::Add(ListEntry::attributes(paths));
            changes.push(self.target(resource.list_part()).change(Argument::IGNORE_CHANGES, entries, comment.clone()));
        }
        for (&flag, &value) in set {
            let part = resource.setting(flag).map_or(resource.first, |setting| setting.part);
            changes.push(self.target(part).change(flag, Operation::Set(value.into()), comment.clone()));
        }
        Action::Change(changes)
    }

    /// The settings may turn off the comments that rules and plans write.
    pub fn comment(self, comment: Comment) -> Option<Comment> {
        self.writes_comments.then_some(comment)
    }

    /// Whether someone else wrote the block, and not the user or a command of theirs.
    pub fn is_someone_elses(self, part: Part) -> bool {
        self.view.is_foreign(part) && self.view.folder.base.is_none()
    }

    /// Whether the path may be written. If not, says so as far as anyone should hear. `rule` is absent for `add`.
    pub fn vet(self, hit: &Hit, rule: Option<&Rule>, log: &mut Log) -> bool {
        let resource_type = self.resource.resource_type();
        let mistake = if rule.is_some_and(|rule| rule.is_built_in) { None } else { hit.mistake() };
        if let Some(refusal) = mistake {
            let kind = FaultKind::Refused {
                rule: rule.map(|rule| rule.id.clone()),
                path: hit.path.clone(),
                resource_type: resource_type.to_owned(),
                repair: self.module.repair(self.resource, refusal),
                refusal: refusal.clone(),
            };
            log.faults.push(Fault { place: Some(self.place()), kind });
            return false;
        }
        let is_known_to_lack_it = rule.is_some() && matches!(hit.evidence, Evidence::Refused(_));
        if !hit.is_usable() && !is_known_to_lack_it && !log.skipped_types.contains(resource_type) {
            log.skipped_types.insert(resource_type.to_owned());
        }
        hit.is_usable()
    }

    /// Says that a rule which is on could not judge the resource.
    pub fn report_unjudged(self, log: &mut Log) {
        if self.is_counted {
            let (subject, provider) = (self.subject(), self.module.provider(self.resource).source.name.to_string());
            let source = Some(subject.block.to_string());
            log.gaps.push(Gap { file: subject.place.file.clone(), source, cause: GapCause::NoSchema { provider } });
            log.tally.resources_not_judged += 1;
        }
    }

    /// What is to be decided if each list lost the positions that `dropped` gives for it, and that
    /// would bring entries into force from a list that is shadowed now.
    pub fn uncovering(self, dropped: impl Fn(Part<'a>) -> Vec<usize>) -> Option<Decision> {
        let kept = |part: Part<'a>| {
            let gone: HashSet<usize> = dropped(part).into_iter().collect();
            let paths = part.list().paths().enumerate().filter(|(index, _)| !gone.contains(index));
            let paths: Vec<_> = paths.map(|(_, path)| path).collect();
            if paths.is_empty() { None } else { Some((part, paths)) }
        };
        let (part, paths) = self.resource.parts().rev().find_map(kept)?;
        let paths: Vec<_> = paths.into_iter().filter(|path| !self.resource.ignores(path)).cloned().collect();
        if paths.is_empty() { None } else { Some(Decision::Uncovers { paths, file: part.file.name.full.clone() }) }
    }
}

impl ResourceBlock for Candidate<'_, '_> {
    fn shape(&self) -> Option<Shape<'_>> {
        self.module.shape(self.resource)
    }

    fn writes(&self, path: &AttrPath) -> bool {
        !self.module.lookup(self.resource, path).is_empty()
    }

    fn is_nested_block(&self, path: &AttrPath) -> bool {
        self.module.lookup(self.resource, path).iter().any(|found| matches!(found.what, Matched::Block(_)))
    }

    fn takes_any_type(&self, attribute: &str) -> bool {
        self.module.takes_any_type(self.resource, attribute)
    }

    fn is_sequence(&self, path: &AttrPath) -> bool {
        match &self.module.lookup(self.resource, path)[..] {
            [only] => matches!(self.module.values.value(only), Value::List(list) if list.form != CollectionKind::Set),
            _ => false,
        }
    }

    fn refers_to_a_secret(&self, path: &AttrPath) -> bool {
        let is_secret = |mention: &Mention| matches!(mention, Mention::Variable(name) if is_secret_name(name));
        self.module.lookup(self.resource, path).iter().any(|found| match found.what {
            // What one part of these is made from says nothing of the others.
            Matched::Block(_) | Matched::Opaque(_) => false,
            Matched::Argument(item) if has_secret_reference(item) => true,
            Matched::Argument(_) | Matched::Value(_) => {
                let mentions = self.module.values.mentions(found);
                mentions.all().any(is_secret)
            }
        })
    }
}
