//! Companions that may be there although no reference leads to them. Finding none proves nothing then.

use super::companions::CompanionTest;
use super::condition::Companion;
use super::query::ResourceInUse;
use crate::config::terraform::{Lookup, Outline, SymbolKind, Truth};
use crate::language::eval::{FrameId, Mention, Value};
use crate::language::syntax::AttrPath;
use crate::project::FolderId;
use crate::project::values::SharedEvaluator;

impl<'w> ResourceInUse<'_, 'w, '_> {
    pub fn may_have_unseen_companion(&self, companion: &Companion, test: CompanionTest) -> bool {
        self.reaches_unseen_code() || self.may_be_named_by(companion, test)
    }

    /// Whether a reference to it is handed to a module or to a caller that was not read.
    fn reaches_unseen_code(&self) -> bool {
        let (uses, folder, own) = (self.query.uses, self.query.folder, &self.query.module.values);
        let passes_on = |folder: FolderId, outline: &Outline, mention: &Mention| {
            outline.calls_referring().names(Some(mention)).iter().any(|call| uses.called(folder.0, call).is_none())
        };
        let mention = Mention::Resource { frame: FrameId::FIRST, address: self.address.clone(), instance: None };
        if passes_on(folder, own.outline(), &mention) {
            return true;
        }
        let outputs =
            own.outline().names(SymbolKind::Output).filter_map(|name| own.outline().get(SymbolKind::Output, name));
        let values = outputs.filter_map(|output| Some(own.evaluate(output.argument("value")?.1, &Vec::new())));
        let shown = Value::tuple(values.collect()).mentions();
        if !shown.is_unreadable && !shown.certain.contains(&mention) && !shown.possible.contains(&mention) {
            return false;
        }
        let origins = uses.origins(folder);
        let is_passed_on = |(caller, call): (FolderId, &str)| {
            let mention = Mention::Module(call.to_owned());
            uses.outline(caller).is_none_or(|outline| passes_on(caller, &outline, &mention))
        };
        origins.roots.len() == origins.objecting.len()
            || !origins.libraries.is_empty()
            || origins.has_unread_call
            || uses.calls_of(folder).any(is_passed_on)
    }

    /// Whether a resource anywhere in the project may point at it by its name or its id, and not by a reference.
    fn may_be_named_by(&self, companion: &Companion, test: CompanionTest) -> bool {
        let uses = self.query.uses;
        let name =
            self.lookup(&AttrPath::attribute("name")).first().and_then(|found| self.text(&self.value(found)).ok()?);
        uses.declaring(&companion.types).into_iter().any(|(folder, address)| {
            let Some(outline) = uses.outline(folder) else { return true };
            let Some(blocks) = outline.get(SymbolKind::Resource, address.as_str()) else { return false };
            let question = |other: &ResourceInUse| self.is_named_by(other, name.as_deref(), companion, test);
            let ask = |world: &SharedEvaluator<'w>| self.query.each_instance(world, address, &blocks, question);
            let answers = uses.explore(self.query.asked_in(folder), &outline, ask, |(is_named, _)| *is_named);
            answers.map_or(true, |answers| answers.iter().any(|answer| matches!(answer.value, Some((true, _)))))
        })
    }

    /// Whether one instance of another resource may do so. `name` is this one's, if that is known.
    fn is_named_by(
        &self,
        other: &ResourceInUse,
        name: Option<&str>,
        companion: &Companion,
        test: CompanionTest,
    ) -> bool {
        let is_of_its_type = |mention: &Mention| matches!(mention, Mention::Resource { address, .. } if address.resource_type() == self.address.resource_type());
        // An id such as `i-0abc` does not hold the name, and a path such as `service/main/api` does.
        let is_by_name = |text: &str| text.contains('/');
        let may_be_it = |link: Value| match (link.text().inspect_err(|stop| other.depend_on(stop)), name) {
            (Ok(text), Some(name)) if is_by_name(&text) => text.contains(name),
            // The search for references has judged the links that have one.
            _ => link != Value::Null && !link.mentions().certain.iter().any(is_of_its_type),
        };
        other.exists() != Truth::False
            && other.lookup(&companion.link).iter().any(|found| may_be_it(other.value(found)))
            && test(other, Truth::True) != Truth::False
    }
}
