//! `lifecycle-on-module-call`: arguments that only a resource takes, written in a `module` block.

use std::sync::Arc;

use hcl_edit::expr::Expression;

use crate::config::terraform::skip::Skips;
use crate::config::terraform::{ModuleCall, SymbolKind};
use crate::engine::{
    Action, Advice, Analysis, BlockName, Cause, Log, Place, Proposal, Reach, Subject, SuggestedCommand, SuggestedEdit,
};
use crate::language::address::{ModulePath, ResourcePattern};
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::language::syntax::{AttrPath, Item, expression};
use crate::project::{FolderId, FolderKind, Member};
use crate::rules::{Check, Decision};

const CHECK: Check = Check::LIFECYCLE_ON_MODULE_CALL;

pub fn lint_calls(analysis: &Analysis, log: &mut Log) -> Vec<Proposal> {
    let mut all = Vec::new();
    for id in analysis.graph.ids().filter(|&id| analysis.focus.is_judged(id)) {
        let members = analysis.graph[id]
            .members
            .iter()
            .filter(|member| member.user_file().is_some() && analysis.focus.reports(id, member));
        let calls = members.flat_map(|member| member.file.calls.iter().map(move |call| (member, call)));
        let proposals: Vec<_> = calls.filter_map(|(member, call)| propose(analysis, id, member, call)).collect();
        if !proposals.is_empty() && analysis.is_on(id, CHECK, log) {
            all.extend(proposals);
        }
    }
    all
}

fn propose(analysis: &Analysis, id: FolderId, member: &Member, call: &ModuleCall) -> Option<Proposal> {
    let (file, graph) = (&member.file, analysis.graph);
    let block = file.document.item(call.block);
    let called = graph.called(id, &call.name).and_then(|call| call.folder());
    // Many modules have a variable named prevent_destroy.
    let is_no_variable = |item: Item| {
        let outline = called.and_then(|called| analysis.uses.outline(called));
        outline.is_some_and(|outline| outline.get(SymbolKind::Variable, &item.name()).is_none())
    };
    let mut wanted = MisplacedLifecycle::default();
    let mut first = None;
    for item in block.children() {
        let is_misplaced = if item.is_named("lifecycle") {
            wanted.take_lifecycle(item)
        } else {
            !item.is_block()
                && is_lifecycle_argument(&item.name())
                && is_no_variable(item)
                && wanted.take_argument(item)
        };
        if is_misplaced {
            first.get_or_insert(item);
        }
    }
    let place = Place::new(&file.path, &file.document.text, &first?.header());
    if Skips::find(&file.document).of(block).iter().any(|skip| skip.names(CHECK.id)) {
        return None;
    }

    let local = called.filter(|&called| {
        !graph.is_called_remotely(called) && !matches!(graph[called].kind, FolderKind::Installed { .. })
    });
    let (module, path, reach) = match local {
        Some(local) => (
            ModulePath::ROOT,
            graph[graph[local].base.map_or(local, |base| base.folder)].directory.clone(),
            Reach::Plain,
        ),
        None => {
            (ModulePath::ROOT.child(&call.name), file.path.parent().unwrap_or(&file.path).to_owned(), Reach::Downloaded)
        }
    };
    let MisplacedLifecycle(lifecycle) = wanted;
    let edit =
        SuggestedEdit { resources: ResourcePattern::all_in(&module), lifecycle: lifecycle.clone(), file: path, reach };
    let advice =
        Advice::with(Decision::WriteOnResources { is_local: local.is_some() }, SuggestedCommand::Add(edit.into()));
    let subject = Subject { place, block: BlockName::Call(call.name.clone()), extent: block.span() };
    Some(Proposal::new(id, CHECK, subject, lifecycle, Cause::OnModuleCall, Action::decide(advice)))
}

fn is_lifecycle_argument(name: &str) -> bool {
    name == "ignore_changes" || name.parse::<LifecycleFlag>().is_ok()
}

/// What the writer wanted for the module's resources. Each method returns whether it found such an argument.
#[derive(Default)]
struct MisplacedLifecycle(Lifecycle);

impl MisplacedLifecycle {
    fn take_lifecycle(&mut self, lifecycle: Item) -> bool {
        let mut has_one = false;
        for item in lifecycle.children().filter(|item| !item.is_block()) {
            has_one |= self.take_argument(item);
        }
        // People also try it as an argument.
        let value = if lifecycle.is_block() { None } else { lifecycle.expression().ok() };
        for (key, member) in value.iter().filter_map(|value| value.as_object()).flatten() {
            has_one |= expression::key(key).is_some_and(|name| self.take(&name, Some(member.expr())));
        }
        has_one
    }

    fn take_argument(&mut self, argument: Item) -> bool {
        self.take(&argument.name(), argument.expression().ok().as_ref().map(Arc::as_ref))
    }

    fn take(&mut self, name: &str, value: Option<&Expression>) -> bool {
        if let Ok(flag) = name.parse() {
            self.0.set.insert(flag, value.and_then(Expression::as_bool).unwrap_or(true));
        } else if name == "ignore_changes" {
            let path = |entry| {
                expression::string(entry).map_or_else(|| AttrPath::from_expression(entry), |text| text.parse()).ok()
            };
            self.0.paths.extend(value.and_then(Expression::as_array).into_iter().flatten().filter_map(path));
        }
        is_lifecycle_argument(name)
    }
}
