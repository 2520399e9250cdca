//! Edits the settings of a block in HCL's JSON form. JSON has no comments, so none are written.

use jsonc_parser::ast::{Array, Object, ObjectProp};
use serde_json::json;

use super::argument::Argument;
use super::change::{ArgumentEdit, BlockEdit, ListEdit};
use super::splice::{Splice, apply};
use crate::language::syntax::expression::escape_templates;
use crate::language::syntax::json::{objects, parse, span_of};
use crate::system::text::{Span, Text};

/// `body` is the block's object, from brace to brace.
pub(super) fn edit(body: &[u8], edit: &BlockEdit) -> Option<Text> {
    edit.iter()
        .try_fold(Text::new(body), |text, (argument, edit)| Some(apply(&text, vec![splice(&text, argument, edit)?])))
}

fn splice(text: &Text, argument: &Argument, edit: &ArgumentEdit) -> Option<Splice> {
    let root = parse(text).ok()?;
    let (outer, block, name) = (root.as_object()?, argument.settings_block()?, &*argument.name);
    let new_value = || match edit {
        ArgumentEdit::List(list) => Some(json!(list.added().collect::<Vec<_>>())),
        ArgumentEdit::Set(value, _) => Some(escape_templates(value)),
        ArgumentEdit::Unset => None,
    };
    let Some((inner_property, inner)) = inner_block(outer, block) else {
        return Some(append_property(text, outer, block, &json!({ name: new_value()? })));
    };
    let Some(property) = inner.get(name) else {
        return Some(append_property(text, inner, name, &new_value()?));
    };
    let removal = || match inner.properties.len() {
        1 => remove_property(text, outer, inner_property),
        _ => remove_property(text, inner, property),
    };
    Some(match edit {
        ArgumentEdit::Set(value, _) => Splice::replace(span_of(&property.value), inline(&escape_templates(value))),
        ArgumentEdit::Unset => removal(),
        ArgumentEdit::List(edit) => {
            let list = property.value.as_array()?;
            if edit.additions.is_empty() && edit.dropped.len() == list.elements.len() {
                removal()
            } else {
                edit_list(text, list, edit)
            }
        }
    })
}

fn edit_list(text: &Text, list: &Array, edit: &ListEdit) -> Splice {
    let members = JsonMembers { text, brackets: span_of(list), spans: list.elements.iter().map(span_of).collect() };
    let kept = members.spans.iter().enumerate().filter(|(index, _)| !edit.dropped.contains(index));
    let kept = kept.map(|(index, span)| match edit.respelled.get(&index) {
        Some(entry) => json!(entry).to_string(),
        None => text.str(span.clone()).into_owned(),
    });
    members.replace_all(kept.chain(edit.added().map(|entry| json!(entry).to_string())))
}

fn inner_block<'v, 'a>(outer: &'v Object<'a>, name: &str) -> Option<(&'v ObjectProp<'a>, &'v Object<'a>)> {
    let mut blocks = outer.properties.iter().filter(|property| property.name.as_str() == name);
    blocks.find_map(|property| Some((property, *objects(&property.value).first()?)))
}

fn remove_property(text: &Text, object: &Object, property: &ObjectProp) -> Splice {
    let members = JsonMembers::of_object(text, object);
    let kept = members.spans.iter().filter(|span| **span != span_of(property));
    members.replace_all(kept.map(|span| text.str(span.clone()).into_owned()))
}

fn append_property(text: &Text, object: &Object, name: &str, value: &serde_json::Value) -> Splice {
    let members = JsonMembers::of_object(text, object);
    let property = match (value, members.nested_layout()) {
        (serde_json::Value::Object(inner), Some((line, unit))) => {
            let inner: Vec<_> =
                inner.iter().map(|(key, value)| format!("{line}{unit}{}: {}", json!(key), inline(value))).collect();
            format!("{}: {{{}{line}}}", json!(name), inner.join(","))
        }
        _ => format!("{}: {}", json!(name), inline(value)),
    };
    match members.spans.last() {
        Some(last) => Splice::insert(last.end, members.separator() + &property),
        None => Splice::insert(members.brackets.start + 1, property),
    }
}

fn inline(value: &serde_json::Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        serde_json::Value::Array(elements) => format!("[{}]", join(elements.iter().map(inline).collect())),
        serde_json::Value::Object(members) => {
            format!(
                "{{{}}}",
                join(members.iter().map(|(key, value)| format!("{}: {}", json!(key), inline(value))).collect())
            )
        }
        scalar => scalar.to_string(),
    }
}

/// What an array or an object holds, and how it is laid out.
struct JsonMembers<'a> {
    text: &'a Text,
    brackets: Span,
    spans: Vec<Span>,
}

impl<'a> JsonMembers<'a> {
    fn of_object(text: &'a Text, object: &Object) -> Self {
        Self { text, brackets: span_of(object), spans: object.properties.iter().map(span_of).collect() }
    }

    /// The line break and indentation before `offset`, if it begins a line.
    fn line_before(&self, offset: usize) -> Option<String> {
        (offset > 0 && self.text.begins_line(offset))
            .then(|| self.text.newline_at(offset).to_owned() + &self.text.indent_at(offset))
    }

    /// The line break before a member, and one level of indentation.
    fn nested_layout(&self) -> Option<(String, String)> {
        let member = self.line_before(self.spans.last()?.start)?;
        let unit = member.strip_prefix(&self.line_before(self.brackets.end - 1)?)?.to_owned();
        Some((member, unit))
    }

    fn separator(&self) -> String {
        match self.spans.as_slice() {
            [.., before, last] => self.text.str(before.end..last.start).into_owned(),
            only => format!(",{}", only.first().and_then(|only| self.line_before(only.start)).unwrap_or(" ".into())),
        }
    }

    /// Puts other members in the places of these, keeping the white space between them.
    fn replace_all(&self, members: impl Iterator<Item = String>) -> Splice {
        let mut gaps = self.spans.windows(2).map(|pair| self.text.str(pair[0].end..pair[1].start).into_owned());
        let text = members.reduce(|text, member| text + &gaps.next().unwrap_or_else(|| self.separator()) + &member);
        match (self.spans.first().zip(self.spans.last()), text) {
            (Some((first, last)), Some(text)) => Splice::replace(first.start..last.end, text),
            (None, Some(text)) => Splice::insert(self.brackets.start + 1, text),
            // If the first member touches the bracket, it was added to `{ }`, whose white space is kept.
            (Some((first, last)), None) if first.start == self.brackets.start + 1 => {
                Splice::delete(first.start..last.end)
            }
            (_, None) => Splice::delete(self.brackets.start + 1..self.brackets.end - 1),
        }
    }
}
