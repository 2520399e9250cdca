//! Confirms that the tree of the new text is the old tree with exactly the edits.

use foldhash::HashMap;
use serde_json::Value;

use super::node::{Comparison, MemberKey, NodeKind, ValueNode};
use super::target::{MemberEdits, NodeEdit};

/// The error is the offset, in the old text, of the node that did not come out as intended.
type Confirmed = Result<(), usize>;

pub fn is_edited(old: &ValueNode, edit: &NodeEdit, new: &ValueNode) -> Confirmed {
    compare(old, Some(edit), new, Comparison::Converting)
}

fn require(condition: bool, node: &ValueNode) -> Confirmed {
    if condition { Ok(()) } else { Err(node.span.start) }
}

fn compare(old: &ValueNode, edit: Option<&NodeEdit>, new: &ValueNode, comparison: Comparison) -> Confirmed {
    let unedited = MemberEdits::default();
    let edits = match edit {
        Some(NodeEdit::Set(value)) => return require(new.holds(value, comparison), old),
        Some(NodeEdit::Remove) => return require(false, old),
        Some(NodeEdit::Members(edits)) => edits,
        None => &unedited,
    };
    let (mut added, comparison) = (edits.new_members(), old.inner_comparison(comparison));
    if let (NodeKind::Scalar(_), Some(edit)) = (&old.kind, edits.existing.get(&0)) {
        let (before, after) = old.embedded_json().zip(new.embedded_json()).ok_or(old.span.start)?;
        return require(compare(&before.root, Some(edit), &after.root, comparison).is_ok(), old);
    }
    if old.scalar() == Some(&Value::Null) && !added.is_empty() {
        return require(edit.is_some_and(|edit| is_made_by(new, edit, comparison)), old);
    }
    let mut new = new;
    // In JSON, a second block turns the object of the first into an array.
    let names = added.partition_point(|(key, _)| matches!(key, MemberKey::Name(_)));
    if old.kind == NodeKind::Map && names < added.len() {
        let others = other_members(new, &added.split_off(names), comparison);
        let Some([first]) = others.as_deref() else { return require(false, old) };
        new = first;
    }
    require(old.kind == new.kind, old)?;
    let mut others = other_members(new, &added, comparison).ok_or(old.span.start)?.into_iter();
    for (position, child) in old.children.iter().enumerate() {
        let edit = edits.existing.get(&position);
        if edit != Some(&NodeEdit::Remove) {
            let after = others.next().filter(|after| after.name() == child.name()).ok_or(child.span.start)?;
            compare(child, edit, after, comparison)?;
        }
    }
    require(others.next().is_none(), old)
}

/// The children of `node` apart from the added ones. `None` unless each of those is there as it was asked for.
fn other_members<'a>(
    node: &'a ValueNode,
    added: &[(&MemberKey, &NodeEdit)],
    comparison: Comparison,
) -> Option<Vec<&'a ValueNode>> {
    let mut others: Vec<_> = node.children.iter().map(Some).collect();
    // An added member is the last of its name. The elements of a list have no name.
    let mut positions = HashMap::<_, Vec<_>>::default();
    for (position, child) in node.children.iter().enumerate().filter(|_| !added.is_empty()) {
        positions.entry(child.name()).or_default().push(position);
    }
    for (key, edit) in added.iter().rev() {
        let name = match key {
            MemberKey::Name(name) => Some(name.as_str()),
            MemberKey::Block(block) if node.kind == NodeKind::Body => Some(&*block.name),
            MemberKey::Block(_) | MemberKey::Index(_) => None,
        };
        let child = others[positions.get_mut(&name)?.pop()?].take()?;
        if !is_made_by(child, edit, comparison) {
            return None;
        }
    }
    Some(others.into_iter().flatten().collect())
}

fn is_made_by(node: &ValueNode, edit: &NodeEdit, comparison: Comparison) -> bool {
    match (edit, &node.kind) {
        (NodeEdit::Members(edits), NodeKind::Body) => {
            other_members(node, &edits.new_members(), comparison).is_some_and(|others| others.is_empty())
        }
        _ => edit.new_value().is_some_and(|value| node.holds(&value, comparison)),
    }
}
