//! Which resources of a module have the same values in some arguments, as far as the module's own text tells.

use std::sync::Arc;

use foldhash::HashMap;

use super::lookup::{Lookup, Matched, OwnValues, PathMatch};
use super::outline::{Blocks, SymbolKind};
use super::truth::Truth;
use crate::language::eval::{Bindings, Unresolved, Value};
use crate::language::syntax::{AttrPath, Item};

/// Providers take these attributes of one resource for each other.
const IDENTIFIERS: [&str; 5] = ["arn", "bucket", "id", "name", "url"];

/// The resources of one type, by their provider and their values at some paths.
///
/// Two blocks with `bucket = aws_s3_bucket.logs.id` and `bucket = aws_s3_bucket.logs.bucket` are in one group.
#[derive(Default)]
pub struct AlikeResources {
    groups: HashMap<Arc<[String]>, Vec<AlikeMember>>,
    values: HashMap<String, ValuesByInstance>,
}

/// There is one entry without a position if all instances have the same values.
type ValuesByInstance = Vec<(Option<usize>, Arc<[String]>)>;

/// A block's address, and the position of an instance if its instances differ in these values.
pub type AlikeMember = (String, Option<usize>);

impl AlikeResources {
    /// The members of `others` that have the values of this instance of one of these resources.
    pub fn like<'o>(&self, address: &str, position: usize, others: &'o Self) -> &'o [AlikeMember] {
        let mut instances = self.values.get(address).into_iter().flatten();
        let values = instances.find(|(own, _)| own.is_none_or(|own| own == position));
        values.and_then(|(_, values)| others.groups.get(values)).map_or(&[], Vec::as_slice)
    }

    /// The same for all its instances together.
    pub fn like_any<'o>(&self, address: &str, others: &'o Self) -> impl Iterator<Item = &'o AlikeMember> {
        self.values.get(address).into_iter().flatten().filter_map(|(_, values)| others.groups.get(values)).flatten()
    }
}

impl OwnValues {
    pub fn alike(&self, resource_type: &str, paths: &[AttrPath]) -> Arc<AlikeResources> {
        self.outline().alike.get((resource_type.to_owned(), paths.to_vec()), || {
            let mut alike = AlikeResources::default();
            for address in self.outline().resources_of(resource_type) {
                let Some(blocks) = self.outline().get(SymbolKind::Resource, address) else { continue };
                let instances = self.values_by_instance(&blocks, paths);
                for (position, values) in &instances {
                    alike.groups.entry(Arc::clone(values)).or_default().push((address.clone(), *position));
                }
                alike.values.insert(address.clone(), instances);
            }
            Arc::new(alike)
        })
    }

    fn values_by_instance(&self, blocks: &Blocks, paths: &[AttrPath]) -> ValuesByInstance {
        let provider = blocks.argument("provider").map(|(_, argument)| argument);
        // OpenTofu can give each instance a provider of its own.
        if provider.is_some_and(reads_its_instance) {
            return Vec::new();
        }
        let values = |bindings: &Bindings| -> Option<Arc<[String]>> {
            let instance = OwnInstance { values: self, bindings };
            let at = |path| instance.find(blocks.items(), path).iter().map(|found| instance.identity(found)).collect();
            paths.iter().map(at).chain([Some(provider.map(text_of).unwrap_or_default())]).collect()
        };
        let is_compared = |item: &Item| paths.iter().any(|path| super::lookup::sets(*item, path.root()));
        if !blocks.items().flat_map(Item::children).filter(is_compared).any(reads_its_instance) {
            return values(&Vec::new()).map(|values| (None, values)).into_iter().collect();
        }
        let instances = self.instances(blocks);
        let known = instances.list.iter().enumerate().filter(|_| instances.open.is_none());
        known.filter_map(|(position, instance)| Some((Some(position), values(&instance.bindings)?))).collect()
    }
}

struct OwnInstance<'i> {
    values: &'i OwnValues,
    bindings: &'i Bindings,
}

impl OwnInstance<'_> {
    fn identity(&self, found: &PathMatch) -> Option<String> {
        match (found.exists, &found.what) {
            (Truth::False, _) => Some(String::new()),
            (Truth::Undecided, _) => None,
            // In one module, the same text gives the same value.
            (Truth::True, Matched::Argument(argument)) if !reads_its_instance(*argument) => {
                identity(&self.value(found)).or_else(|| Some(format!("= {}", text_of(*argument))))
            }
            (Truth::True, _) => identity(&self.value(found)),
        }
    }
}

impl Lookup for OwnInstance<'_> {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        self.values.evaluate(argument, &[&self.bindings[..], bindings].concat())
    }
}

/// A text that two values share only if they name the same thing. `None` if too little is known of the value.
pub fn identity(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Unresolved(Unresolved::Unknown(unknown)) => {
            let name = unknown.name.as_deref()?;
            match value.referred_attribute() {
                Some((_, attribute)) if IDENTIFIERS.contains(&attribute) => Some(name.rsplit_once('[')?.0.to_owned()),
                _ => Some(name.to_owned()),
            }
        }
        Value::List(list) => Some(format!("{:?}", list.items.iter().map(identity).collect::<Option<Vec<_>>>()?)),
        Value::Object(object) if value.object().is_ok() => {
            let members = object.items.iter().map(|(key, member)| Some((key, identity(member)?)));
            Some(format!("{:?}", members.collect::<Option<Vec<_>>>()?))
        }
        scalar => Some(format!("{:?}", scalar.text().ok()?)),
    }
}

fn reads_its_instance(item: Item) -> bool {
    ["each", "count"].iter().any(|name| {
        let text = &item.document.text[item.span()];
        memchr::memmem::find_iter(text, name).any(|start| {
            let is_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            !is_word(text[..start].last()) && !is_word(text.get(start + name.len()))
        })
    })
}

fn text_of(argument: Item) -> String {
    argument.document.text.str(argument.body()).into_owned()
}
