//! The attribute of a resource that the cursor is on.

use std::ops::Range;

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;

use crate::config::terraform::{ConfigFile, META_ARGUMENTS};
use crate::language::address::ResourceAddress;
use crate::language::syntax::{AttrPath, Item, Step, expression};

/// The resource, and the paths that lead to the cursor, from the narrowest to the whole attribute.
pub(super) fn attribute_at(file: &ConfigFile, offset: usize) -> Option<(&ResourceAddress, Vec<AttrPath>)> {
    let holds = |item: &Item| (item.span().start..=item.span().end).contains(&offset);
    let declaration = file.resources.iter().find(|each| holds(&file.document.item(each.block)))?;
    let (mut block, mut paths) = (file.document.item(declaration.block), Vec::<AttrPath>::new());
    let mut start: Option<AttrPath> = None;
    while let Some(item) = block.children().find(holds) {
        let is_dynamic = item.is_block() && item.is_named("dynamic");
        let name = if is_dynamic { item.label(0)? } else { item.name() };
        let path = match &start {
            Some(start) => start.join([Step::Attr(name.to_string())]),
            None if META_ARGUMENTS.contains(&&*name) => return None,
            None => AttrPath::attribute(&name),
        };
        paths.push(path.clone());
        if !item.is_block() && !file.document.is_json() && offset >= item.body().start {
            let key = item.expression().ok().and_then(|value| key_at(&value, offset - item.body().start));
            paths.extend(key.map(|key| path.join([Step::Key(key)])));
        }
        if !item.is_block() || is_dynamic {
            break;
        }
        let index = block.blocks(&name).take_while(|other| other.id() != item.id()).count();
        (block, start) = (item, Some(path.join([Step::Index(index as u64)])));
    }
    paths.reverse();
    Some((&declaration.address, paths))
}

/// In a map that is written out, also as an argument of `merge`.
fn key_at(value: &Expression, offset: usize) -> Option<String> {
    match value {
        Expression::Object(members) => {
            let holds = |start: Option<Range<usize>>, end: Option<Range<usize>>| {
                Some((start?.start..=end?.end).contains(&offset))
            };
            let (key, _) =
                members.iter().find(|(key, member)| holds(key.span(), member.expr().span()) == Some(true))?;
            expression::key(key)
        }
        Expression::FuncCall(call) if call.name.name.as_str() == "merge" => {
            call.args.iter().find_map(|each| key_at(each, offset))
        }
        _ => None,
    }
}
