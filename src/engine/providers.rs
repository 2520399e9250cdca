//! The `provider "aws"` blocks of a folder.

use super::analysis::Analysis;
use crate::config::terraform::{ConfigFile, Outline, OwnValues, TagKey};
use crate::language::syntax::Item;
use crate::project::{FolderId, Member};

/// The block whose `ignore_tags` is in force for one alias.
#[derive(Clone, Copy)]
pub struct ProviderBlock<'a> {
    pub member: &'a Member,
    pub item: Item<'a>,
    /// The block whose `ignore_tags` this one's takes the place of.
    shadowed: Option<(&'a Member, Item<'a>)>,
}

pub fn of_folder<'a>(analysis: &Analysis<'a>, id: FolderId) -> Vec<ProviderBlock<'a>> {
    let members = &analysis.graph[id].members;
    let is_aws = |name: &str| {
        let mut requirements =
            members.iter().flat_map(|member| &member.file.requirements).filter(|(local_name, _)| local_name == name);
        requirements
            .find_map(|(_, requirement)| requirement.source.as_ref())
            .map_or(name == "aws", |source| source.is_aws())
    };
    let all = members.iter().flat_map(|member| {
        member.file.blocks("provider").map(move |item| ProviderBlock { member, item, shadowed: None })
    });
    let all = all.filter(|block| block.item.label(0).is_some_and(|name| is_aws(&name)));
    let (overrides, mut blocks): (Vec<_>, Vec<_>) = all.partition(|block| block.member.file.name.is_override());
    // In a called module, an empty block only stands for a provider that is passed in. Filling it would cut that link.
    blocks.retain(|block| !block.is_empty() || analysis.uses.calls_of(id).next().is_none());
    for block in &mut blocks {
        let name = block.name();
        for replacing in overrides.iter().filter(|other| other.name() == name && other.has_ignore_tags()) {
            let shadowed = block.has_ignore_tags().then_some((block.member, block.item));
            *block = ProviderBlock { shadowed, ..*replacing };
        }
    }
    blocks
}

/// Whether a block in `giver` configures the aws resources of `id`, which is that folder or one that it leads to.
pub fn configures(analysis: &Analysis, giver: FolderId, id: FolderId) -> bool {
    let blocks = of_folder(analysis, giver);
    if blocks.iter().any(|block| block.item.argument("alias").is_none()) {
        return true;
    }
    // With only aliases, whatever names none gets a provider that has no block.
    let names_its_providers = |file: &ConfigFile| {
        let has = |block, name| file.document.item(block).argument(name).is_some();
        if giver == id {
            file.resources
                .iter()
                .all(|each| !each.address.resource_type().starts_with("aws_") || has(each.block, "provider"))
        } else {
            file.calls.iter().all(|call| has(call.block, "providers"))
        }
    };
    !blocks.is_empty() && analysis.graph[giver].members.iter().all(|member| names_its_providers(&member.file))
}

/// What each provider ignores that may configure the folder's resources. `None` if one of them is not known.
pub fn ignored_around(analysis: &Analysis, id: FolderId) -> Option<Vec<Vec<TagKey>>> {
    let origins = analysis.uses.origins(id);
    let mut ignored = of_folder(analysis, id).iter().map(|block| block.ignored(analysis, id)).collect::<Vec<_>>();
    let has_its_own = configures(analysis, id, id);
    for &root in &origins.roots {
        if !has_its_own && !configures(analysis, root, id) {
            return None;
        }
        if root != id {
            ignored.extend(of_folder(analysis, root).iter().map(|block| block.ignored(analysis, root)));
        }
    }
    (origins.libraries.is_empty() && !origins.has_unread_call).then_some(ignored)
}

impl ProviderBlock<'_> {
    /// `aws`, or `aws.us`.
    pub fn name(self) -> String {
        let label = self.item.label(0).unwrap_or_default();
        self.item
            .argument("alias")
            .and_then(Item::string)
            .map_or_else(|| label.to_string(), |alias| format!("{label}.{alias}"))
    }

    fn has_ignore_tags(self) -> bool {
        self.item.blocks("ignore_tags").next().is_some()
    }

    /// What would be in force if this block had no `ignore_tags`.
    pub fn beneath(self) -> Option<Self> {
        self.shadowed.map(|(member, item)| Self { member, item, shadowed: None })
    }

    fn is_empty(self) -> bool {
        self.item.children().all(|item| item.is_named("alias") || item.is_named("version"))
    }

    /// `id` is the folder that it is read in.
    pub fn values(self, analysis: &Analysis, id: FolderId) -> OwnValues {
        let alone = || Outline::of(&[&self.member.file]).unwrap_or_default().into();
        OwnValues::new(analysis.uses.outline(id).unwrap_or_else(alone))
    }

    pub fn ignored(self, analysis: &Analysis, id: FolderId) -> Vec<TagKey> {
        TagKey::ignored_by(self.item, &self.values(analysis, id))
    }
}
