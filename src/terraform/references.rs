//! Which blocks point at a resource: other resources, module calls, `import` blocks and `moved` blocks.

use std::sync::Arc;

use super::file::ConfigFile;
use super::lookup::{Lookup, OwnValues};
use super::module::Module;
use super::outline::{Blocks, Kind, Referrers, Referring};
use crate::address::{Endpoint, ResourceAddress, without_keys};
use crate::edit::Argument;
use crate::eval::{Mention, Value};
use crate::syntax::{AttrPath, Item};
use crate::wildcard::Wildcard;

impl OwnValues {
    /// The resources of a type, by what their argument at `path` may refer to.
    pub fn resources_referring(&self, of_type: &Wildcard, path: &AttrPath) -> Arc<Referrers> {
        let is_wanted =
            |address: &str| address.split_once('.').is_some_and(|(resource_type, _)| of_type.matches(resource_type));
        let values = |blocks: &Blocks| self.find(blocks.items(), path).iter().map(|found| self.value(found)).collect();
        self.outline().referrers.get(Referring::Resources(of_type.as_str().to_owned(), path.clone()), || {
            self.index(Kind::Resource, is_wanted, values)
        })
    }

    /// The module calls, by what their arguments may refer to.
    pub fn calls_referring(&self) -> Arc<Referrers> {
        self.index_calls(Referring::AllCalls, |_| true)
    }

    /// The same for the few calls of which `leads_to_one` says that they lead to one of the types.
    pub fn calls_leading_to(&self, types: &[Wildcard], leads_to_one: impl Fn(&str) -> bool) -> Arc<Referrers> {
        let types = types.iter().map(|each| each.as_str().to_owned()).collect();
        self.index_calls(Referring::CallsLeadingTo(types), leads_to_one)
    }

    fn index_calls(&self, key: Referring, is_wanted: impl Fn(&str) -> bool) -> Arc<Referrers> {
        let is_passed = |item: &Item| !item.is_block() && !item.is_named("depends_on") && !item.is_named("providers");
        let values = |blocks: &Blocks| {
            blocks
                .items()
                .flat_map(Item::children)
                .filter(is_passed)
                .map(|item| self.evaluate(item, &Vec::new()))
                .collect()
        };
        self.outline().referrers.get(key, || self.index(Kind::Call, is_wanted, values))
    }

    fn index(
        &self,
        kind: Kind,
        is_wanted: impl Fn(&str) -> bool,
        values: impl Fn(&Blocks) -> Vec<Value>,
    ) -> Arc<Referrers> {
        let (outline, mut referrers) = (self.outline(), Referrers::default());
        for (name, blocks) in
            outline.names(kind).filter(|name| is_wanted(name)).filter_map(|name| Some((name, outline.get(kind, name)?)))
        {
            let mut values = values(&blocks);
            // `each` shows as this mention.
            let may_use_each = |value: &Value| value.mentions().all().any(|mention| *mention == Mention::Context);
            if values.iter().any(may_use_each) {
                values.extend(blocks.argument("for_each").map(|(_, for_each)| self.evaluate(for_each, &Vec::new())));
            }
            let mut mentions = Value::tuple(values).mentions();
            if mentions.is_unreadable
                || mentions.all().any(|mention| matches!(mention, Mention::Variable(_) | Mention::Module(_)))
            {
                referrers.to_a_caller.push(name.clone());
            }
            mentions.certain.append(&mut mentions.possible);
            for mention in mentions
                .certain
                .into_iter()
                .filter(|each| matches!(each, Mention::Resource { .. } | Mention::Module(_)))
            {
                referrers.by_mention.entry(mention).or_default().push(name.clone());
            }
            referrers.unreadable.extend(mentions.is_unreadable.then(|| name.clone()));
            referrers.all.push(name.clone());
        }
        Arc::new(referrers)
    }
}

impl Module<'_> {
    /// Whether some resource's `replace_triggered_by` names this one.
    pub fn triggers_replacement(&self, resource: &ResourceAddress) -> bool {
        let argument = Argument { block: "lifecycle", name: "replace_triggered_by" };
        let mut lists = self
            .resources
            .iter()
            .filter_map(|each| argument.find(each.first.block())?.list().map(|list| (each.first.file, list)));
        lists.any(|(file, list)| {
            let mut written = list
                .elements
                .into_iter()
                .map(|element| without_keys(file.document.text.str(element.span).trim_matches('"')));
            written.any(|text| {
                text.strip_prefix(resource.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            })
        })
    }

    pub fn is_imported(&self, resource: &ResourceAddress) -> bool {
        let targets = || {
            let targets = self.files.iter().flat_map(|file| file.imports()).map(|(_, target)| target);
            targets.filter(|target| target.module.is_root()).filter_map(|target| target.resource).collect()
        };
        self.known.imported.get_or_init(targets).contains(resource)
    }
}

impl ConfigFile {
    /// Each `import` block, with its `to`.
    pub fn imports(&self) -> impl Iterator<Item = (Item<'_>, Endpoint)> {
        self.document.blocks("import").filter_map(|block| Some((block, endpoint(block, "to")?)))
    }

    /// The `from` and `to` of each `moved` block.
    pub fn moves(&self) -> impl Iterator<Item = (Endpoint, Endpoint)> {
        self.document.blocks("moved").filter_map(|block| endpoint(block, "from").zip(endpoint(block, "to")))
    }
}

fn endpoint(block: Item, name: &str) -> Option<Endpoint> {
    let argument = block.argument(name)?;
    if argument.document.is_json() {
        return Endpoint::parse(&serde_json::from_slice::<String>(argument.body_bytes()).ok()?);
    }
    Endpoint::parse(&argument.document.text.str(argument.body()))
}
