//! The edit to a `provider` block, wherever its text is: in a file, or in the heredoc of a `generate` block.

use std::sync::Arc;

use crate::analyze::facts::{Obstacle, ProviderEdit, ProviderText, Role, Unwanted};
use crate::analyze::focus::Focus;
use crate::analyze::providers::ProviderBlock;
use crate::analyze::question::Task;
use crate::config::overrides::Template;
use crate::config::terraform::{TagKey, UNKNOWN_TEXT};
use crate::config::terragrunt::GeneratedFile;
use crate::language::edit::{ArgumentEdit, BlockEdit, Comment, ListEdit};
use crate::language::syntax::expression::{escape_template, quote};
use crate::language::syntax::{Item, Lexer, List};
use crate::project::{FileOrigin, FolderId, UnitNode};

pub(super) fn edit(
    focus: &Focus,
    id: FolderId,
    provider: ProviderBlock,
    tags: &[&TagKey],
    reason: Option<&str>,
) -> Result<ProviderEdit, Obstacle> {
    let request = Request { tags, reason, is_removal: matches!(focus.question.task, Task::Remove(_)) };
    let file = &provider.member.file;
    if let (FileOrigin::Generated(position), Some(node)) = (&provider.member.origin, focus.graph.unit_of(id)) {
        let generated = &node.unit.generated_files()[*position];
        obstacle(focus, id, node, generated).map_or(Ok(()), Err)?;
        return in_template(generated, provider, &request)
            .ok_or_else(|| Obstacle::ComputedProvider(generated.block.file.clone()));
    }
    match focus.file(id, provider.member).role {
        Role::Own => {
            let edit =
                request.edit(provider.item, None).ok_or_else(|| Obstacle::ComputedProvider(file.path.clone()))?;
            Ok(ProviderEdit { text: ProviderText::File(Arc::clone(file)), block: provider.item.id(), edit })
        }
        Role::Locked(obstacle) => Err(obstacle),
        _ => Err(Obstacle::ModulesOwnList { file: file.name.full.clone() }),
    }
}

/// Why the file that holds the `generate` block may not be written.
fn obstacle(focus: &Focus, id: FolderId, node: &UnitNode, generated: &GeneratedFile) -> Option<Obstacle> {
    let (block, unwanted) = (&generated.block, |why| Obstacle::Unwanted { file: generated.block.file.clone(), why });
    if block.keeps_existing_file != Some(false) {
        return Some(Obstacle::ProviderWrittenOnce { name: block.name.clone() });
    }
    if !block.is_inherited {
        // A unit that takes this block gets the same provider, as one that includes it would.
        return focus.unit_obstacle(id, node).filter(|obstacle| !matches!(obstacle, Obstacle::UnitIsBorrowed { .. }));
    }
    match focus.graph.parents.iter().find(|parent| parent.user_file.path == block.file) {
        Some(parent) if !parent.is_link && focus.is_users_file(&block.file) => {
            focus.unwanted(&parent.user_file).map(unwanted)
        }
        Some(_) if !focus.question.scope.contains(&block.file) => Some(unwanted(Unwanted::OutsidePaths)),
        _ => Some(Obstacle::ComputedProvider(block.file.clone())),
    }
}

/// `None` unless the block as it is written shows all that bears on its `ignore_tags`.
fn in_template(generated: &GeneratedFile, provider: ProviderBlock, request: &Request) -> Option<ProviderEdit> {
    let template = Template::of(generated.item())?;
    let made: Vec<_> = provider.member.file.document.blocks("provider").map(Item::id).collect();
    let written: Vec<_> = template.document.blocks("provider").collect();
    let block =
        *written.get(made.iter().position(|&id| id == provider.item.id())?).filter(|_| written.len() == made.len())?;
    let has_its_own = |block: Item| block.blocks("ignore_tags").count();
    // A template part may turn a list into a `for` expression.
    let lists = |block: Item| block.blocks("ignore_tags").flat_map(Item::children).filter_map(written_list).count();
    let is_unclear = template.has_interpolated_lines(block)
        && provider.item.children().any(|item| item.name().contains(UNKNOWN_TEXT))
        || has_its_own(block) != has_its_own(provider.item)
        || lists(block) > lists(provider.item)
        || block.blocks("ignore_tags").any(|inner| !template.is_fixed(block, inner));
    if is_unclear {
        return None;
    }
    let (path, name) = (generated.block.file.clone(), generated.block.name.clone());
    let text = ProviderText::Generated { path, text: generated.block.document.text.clone(), name };
    Some(ProviderEdit { text, block: block.id(), edit: request.edit(block, Some(&template))? })
}

/// `None` also for a `for` expression, which has the brackets of a list but takes no entry.
fn written_list(argument: Item) -> Option<List> {
    let (list, text) = (argument.list()?, &argument.document.text);
    let first = list.elements.first().and_then(|element| Lexer::new(text, element.span.clone()).next());
    first.is_none_or(|token| text[token.span] != *b"for").then_some(list)
}

struct Request<'a> {
    tags: &'a [&'a TagKey],
    reason: Option<&'a str>,
    is_removal: bool,
}

impl Request<'_> {
    /// `None` if a list is computed. `template` is the heredoc that the block is in.
    fn edit(&self, provider: Item, template: Option<&Template>) -> Option<BlockEdit> {
        let is_computed =
            |item: Item| item.is_named("dynamic") && item.label(0).is_some_and(|label| label == "ignore_tags");
        if provider.children().any(is_computed)
            || provider.blocks("ignore_tags").count() > 1
            || provider.argument("ignore_tags").is_some()
        {
            return None;
        }
        let as_written = if template.is_some() { escape_template } else { str::to_owned };
        let (mut edit, is_json) = (BlockEdit::default(), provider.document.is_json());
        for of_one_list in
            [false, true].map(|is_prefix| Vec::from_iter(self.tags.iter().filter(|tag| tag.is_prefix == is_prefix)))
        {
            let Some(argument) = of_one_list.first().map(|tag| tag.argument()) else { continue };
            let elements = match argument.find(provider) {
                Some(present) => written_list(present)?.elements,
                None => Vec::new(),
            };
            let entries =
                of_one_list.iter().map(|tag| if is_json { escape_template(&tag.text) } else { quote(&tag.text) });
            let list = if self.is_removal {
                let spelled = |entry: String| {
                    if is_json { serde_json::Value::from(entry).to_string() } else { as_written(&entry) }
                };
                let positions = entries.map(spelled).map(|entry| {
                    let equal = (0..elements.len()).filter(|&position| {
                        provider.document.text[elements[position].span.clone()] == *entry.as_bytes()
                    });
                    Some(Vec::from_iter(equal)).filter(|positions| !positions.is_empty())
                });
                ListEdit::dropping(positions.collect::<Option<Vec<_>>>()?.concat())
            } else {
                let is_templated = template
                    .zip(argument.find(provider))
                    .is_some_and(|(template, list)| template.has_parts_in(list.body()));
                let comment = self.reason.map(|reason| Comment::new(reason, None));
                ListEdit { is_templated, ..ListEdit::adding_texts(entries.collect(), comment) }
            };
            edit.merge(BlockEdit::of(argument, ArgumentEdit::List(list)));
        }
        Some(edit)
    }
}
