//! The `provider "aws"` blocks of a folder.

use super::focus::Focus;
use crate::project::{FolderId, Member};
use crate::syntax::Item;
use crate::terraform::{Outline, OwnValues, TagKey};

/// The block whose `ignore_tags` is in force for one alias.
#[derive(Clone, Copy)]
pub(super) struct ProviderBlock<'a> {
    pub member: &'a Member,
    pub item: Item<'a>,
}

pub(super) fn of_folder<'a>(focus: &Focus<'a>, id: FolderId) -> Vec<ProviderBlock<'a>> {
    let members = &focus.graph[id].members;
    let is_aws = |name: &str| {
        let mut requirements =
            members.iter().flat_map(|member| &member.file.requirements).filter(|(local_name, _)| local_name == name);
        requirements
            .find_map(|(_, requirement)| requirement.source.as_ref())
            .map_or(name == "aws", |source| source.is_aws())
    };
    let all = members
        .iter()
        .flat_map(|member| member.file.document.blocks("provider").map(move |item| ProviderBlock { member, item }));
    let all = all.filter(|block| block.item.label(0).is_some_and(|name| is_aws(&name)));
    let (overrides, mut blocks): (Vec<_>, Vec<_>) = all.partition(|block| block.member.file.name.is_override());
    // In a called module, an empty block only stands for a provider that is passed in. Filling it would cut that link.
    blocks.retain(|block| !block.is_empty() || focus.question.uses.calls_of(id).next().is_none());
    for block in &mut blocks {
        let replacing = overrides
            .iter()
            .rfind(|other| other.name() == block.name() && other.item.blocks("ignore_tags").next().is_some());
        *block = replacing.copied().unwrap_or(*block);
    }
    blocks
}

/// What each provider ignores that may configure the folder's resources. `None` if one of them is not known.
pub(super) fn ignored_around(focus: &Focus, id: FolderId) -> Option<Vec<Vec<TagKey>>> {
    let origins = focus.question.uses.origins(id);
    let mut ignored = Vec::from_iter(of_folder(focus, id).iter().map(|block| block.ignored(focus, id)));
    let has_its_own = !ignored.is_empty();
    for root in origins.roots.into_iter().filter(|&root| root != id) {
        let blocks = of_folder(focus, root);
        if blocks.is_empty() && !has_its_own {
            return None;
        }
        ignored.extend(blocks.iter().map(|block| block.ignored(focus, root)));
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

    fn is_empty(self) -> bool {
        self.item.children().all(|item| item.is_named("alias") || item.is_named("version"))
    }

    /// `id` is the folder that it is read in.
    pub fn values(self, focus: &Focus, id: FolderId) -> OwnValues {
        let alone = || Outline::of(&[&self.member.file]).unwrap_or_default().into();
        OwnValues::new(focus.question.uses.outline(id).unwrap_or_else(alone))
    }

    pub fn ignored(self, focus: &Focus, id: FolderId) -> Vec<TagKey> {
        TagKey::ignored_by(self.item, &self.values(focus, id))
    }
}
