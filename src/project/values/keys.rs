//! The keys of a map in a block that is no resource, such as a provider's `default_tags`.

use std::collections::BTreeSet;

use super::explore::{QueryScope, SharedEvaluator};
use super::uses::Uses;
use crate::config::terraform::{Lookup, OwnValues, SymbolKind, passed_tags, speaks_of_tags};
use crate::language::eval::{Bindings, FrameId, Unresolved, Value};
use crate::language::syntax::{AttrPath, Item, Reference};
use crate::project::FolderId;

struct InUse<'w, 'a>(&'w SharedEvaluator<'a>);

impl Lookup for InUse<'_, '_> {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        self.0.borrow_mut().in_bindings(FrameId::FIRST, argument, bindings)
    }

    fn depend_on(&self, unresolved: &Unresolved) {
        self.0.borrow_mut().resolver.choices.depend_on(unresolved);
    }
}

impl Uses<'_> {
    /// Those that it is known to have in any use of the folder. `own` are that folder's values.
    pub fn keys_of(&self, id: FolderId, block: Item, map: &AttrPath, own: &OwnValues) -> BTreeSet<String> {
        let found = own.find([block].into_iter(), map);
        if found.is_empty() {
            return BTreeSet::new();
        }
        let ask = |shared: &SharedEvaluator| vec![InUse(shared).keys(&InUse(shared).find([block].into_iter(), map))];
        let query = QueryScope { folder: id, cases: self.cases_in_use(id), subject_type: None, names_sources: false };
        let answers = self.explore(query, own.outline(), ask, |_| false).into_iter().flatten();
        answers.filter_map(|answer| answer.value).flatten().chain(own.keys(&found)).collect()
    }

    /// The tags that an argument of a call passes on in any use of the folder.
    pub fn tags_passed(&self, id: FolderId, argument: Item, own: &OwnValues) -> Vec<String> {
        let (name, value) = (argument.name(), own.evaluate(argument, &Vec::new()));
        let mut keys = passed_tags(&name, &value);
        // Following every variable of every call would take long, and its type says whether it can hold tags.
        let declares_tags = |reference: &Reference| {
            let Some(("var", variable)) = reference.start() else { return false };
            let declared = own.outline().get(SymbolKind::Variable, variable).and_then(|blocks| blocks.argument("type"));
            declared.is_some_and(|(file, of_type)| speaks_of_tags(&file.document.text.str(of_type.body())))
        };
        if matches!(value, Value::Unresolved(_))
            && (speaks_of_tags(&name) || argument.references().iter().any(declares_tags))
        {
            let ask = |shared: &SharedEvaluator| {
                let value = InUse(shared).evaluate(argument, &Vec::new());
                if let Value::Unresolved(unresolved) = &value {
                    InUse(shared).depend_on(unresolved);
                }
                vec![passed_tags(&name, &value)]
            };
            let query =
                QueryScope { folder: id, cases: self.cases_in_use(id), subject_type: None, names_sources: false };
            let answers = self.explore(query, own.outline(), ask, |_| false).into_iter().flatten();
            keys.extend(answers.filter_map(|answer| answer.value).flatten());
        }
        keys
    }
}
