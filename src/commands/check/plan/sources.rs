//! What an argument is made from, through locals, module calls and outputs.

use std::collections::BTreeSet;

use crate::config::terraform::{Matched, SymbolKind};
use crate::engine::{Candidate, Planned, folder_of};
use crate::language::address::{Address, ModulePath, ResourceAddress};
use crate::language::syntax::{AttrPath, Item, Reference};

/// Each changed attribute is followed, so the way from one has a limit.
const MOST_REFERENCES: usize = 256;

/// Where the references end. A reference to a part of a local or a variable counts as one to all of it.
#[derive(Default)]
pub struct ArgumentSources {
    pub resources: BTreeSet<Address>,
    /// Each with the attribute that is read, if that is written right after its name.
    pub data_sources: BTreeSet<(Address, Option<String>)>,
    pub root_variables: BTreeSet<String>,
}

/// A reference, the module that it is written in, and the call whose arguments it is among.
type WrittenReference = (ModulePath, Option<String>, Vec<String>);

fn written_in(module: &ModulePath, call: Option<&str>, item: Item) -> Vec<WrittenReference> {
    let written = |reference| match reference {
        Reference::Names(names) => Some((module.clone(), call.map(str::to_owned), names)),
        Reference::Call(_) => None,
    };
    item.references().into_iter().filter_map(written).collect()
}

impl ArgumentSources {
    pub fn of(candidate: Candidate, planned: Planned, path: &AttrPath) -> Self {
        let (analysis, module) = (candidate.analysis(), &planned.instance.address.block.module);
        let mut pending: Vec<_> =
            items_at(candidate, path).into_iter().flat_map(|item| written_in(module, None, item)).collect();
        let (mut sources, mut seen) = (Self::default(), BTreeSet::new());
        while let Some(written) = pending.pop().filter(|_| seen.len() < MOST_REFERENCES) {
            if !seen.insert(written.clone()) {
                continue;
            }
            let (module, call, names) = written;
            // A local is an argument itself. Of a block, `argument` is followed.
            let mut follow = |module: ModulePath, kind, name: &str, argument: Option<&str>| {
                let outline = analysis.uses.outline(folder_of(analysis.graph, planned.root, &module)?)?;
                let blocks = outline.get(kind, name)?;
                let item =
                    argument.map_or_else(|| blocks.items().next_back(), |name| Some(blocks.argument(name)?.1))?;
                pending.extend(written_in(&module, matches!(kind, SymbolKind::Call).then_some(name), item));
                Some(())
            };
            let address = |kind, name| Address { module: module.clone(), resource: ResourceAddress::new(kind, name) };
            match (&names.iter().map(String::as_str).collect::<Vec<_>>()[..], module.names()) {
                (["var", name, ..], []) => {
                    sources.root_variables.insert((*name).to_owned());
                }
                (["var", name, ..], [outer @ .., call]) => {
                    follow(module.prefix(outer.len()), SymbolKind::Call, call, Some(name));
                }
                (["local", name, ..], _) => {
                    follow(module.clone(), SymbolKind::Local, name, None);
                }
                (["module", call, output, ..], _) => {
                    follow(module.child(call), SymbolKind::Output, output, Some("value"));
                }
                (["each", ..], _) => {
                    let own = (SymbolKind::Resource, candidate.resource.address().as_str());
                    let (kind, name) = call.as_deref().map_or(own, |call| (SymbolKind::Call, call));
                    follow(module.clone(), kind, name, Some("for_each"));
                }
                (["data", kind, name, rest @ ..], _) => {
                    sources.data_sources.insert((address(kind, name), rest.first().map(ToString::to_string)));
                }
                ([kind, name, ..], _) if kind.contains('_') => {
                    sources.resources.insert(address(kind, name));
                }
                _ => {}
            }
        }
        sources
    }
}

/// The innermost arguments or blocks that hold the path.
fn items_at<'a>(Candidate { module, resource, .. }: Candidate<'_, 'a>, path: &AttrPath) -> Vec<Item<'a>> {
    for length in (1..=path.steps().len()).rev() {
        let found = module.lookup(resource, &path.prefix(length));
        let item = |what| if let Matched::Argument(item) | Matched::Block(item) = what { Some(item) } else { None };
        if let Some(items) = found.into_iter().map(|each| item(each.what)).collect() {
            return items;
        }
    }
    Vec::new()
}
