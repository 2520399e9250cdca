//! Paths into an attribute that takes any type. There the value decides how a path is spelled:
//! `input["a"]` ignores one key of a map but the whole of an object, and `input.a` ignores nothing
//! of a map.

use hcl_edit::Ident;

use super::lookup::{Lookup, Matched};
use super::module::Module;
use super::outline;
use super::resource::Resource;
use crate::config::schema::Refusal;
use crate::language::eval::{CollectionKind, Mention, Unresolved, Value};
use crate::language::syntax::{AttrPath, Step};

pub(super) enum Spelling {
    Right,
    Wrong(Refusal),
    /// The path names a key of this value, which may be an object.
    Unclear(AttrPath),
}

#[derive(Clone, Copy, PartialEq)]
enum ValueShape {
    Object,
    /// Decoded JSON or YAML, in which every mapping is an object.
    Objects,
    Map,
    /// A scalar, a list or nothing at all.
    Other,
    Unknown,
}

impl<'a> Module<'a> {
    pub(super) fn spelling(&self, resource: &Resource<'a>, path: &AttrPath) -> Spelling {
        let (mut right, mut kind) = (path.prefix(1), ValueShape::Other);
        for step in &path.steps()[1..] {
            if kind != ValueShape::Objects {
                kind = self.kind_at(resource, &right);
            }
            let step = match (kind, step) {
                (ValueShape::Object | ValueShape::Objects, Step::Key(key)) if Ident::try_new(key).is_ok() => {
                    Step::Attr(key.clone())
                }
                (ValueShape::Object | ValueShape::Objects, Step::Key(_)) => {
                    return Spelling::Wrong(Refusal::KeyOfObject { written: path.clone(), whole: right });
                }
                (ValueShape::Map, Step::Attr(name)) => Step::Key(name.clone()),
                (ValueShape::Unknown, Step::Key(_)) => return Spelling::Unclear(right),
                _ => step.clone(),
            };
            right = right.join([step]);
        }
        if right == *path {
            return Spelling::Right;
        }
        Spelling::Wrong(Refusal::Misspelt { written: path.clone(), right, terraform_rejects: false })
    }

    fn kind_at(&self, resource: &Resource<'a>, path: &AttrPath) -> ValueShape {
        match &self.lookup(resource, path)[..] {
            [] => ValueShape::Other,
            [found] if matches!(found.what, Matched::Block(_)) => ValueShape::Other,
            [found] => self.kind_of(&self.values.value(found)),
            _ => ValueShape::Unknown,
        }
    }

    fn kind_of(&self, value: &Value) -> ValueShape {
        match value {
            Value::Object(map) if map.form == CollectionKind::Uniform => ValueShape::Map,
            Value::Object(_) => ValueShape::Object,
            Value::Unresolved(Unresolved::Unknown(unknown)) => {
                let calls = |name: &str| unknown.certain.contains(&Mention::Function(name.to_owned()));
                let variable = unknown.name.as_deref().and_then(|name| name.strip_prefix("var."));
                match variable.and_then(|name| self.kind_of_variable(name)) {
                    Some(kind) => kind,
                    None if calls("jsondecode") || calls("yamldecode") => ValueShape::Objects,
                    None => ValueShape::Unknown,
                }
            }
            Value::Unresolved(_) => ValueShape::Unknown,
            _ => ValueShape::Other,
        }
    }

    /// What the type of a variable makes of any value.
    fn kind_of_variable(&self, name: &str) -> Option<ValueShape> {
        let (file, declared) = self.values.outline().get(outline::SymbolKind::Variable, name)?.argument("type")?;
        match file.document.text.str(declared.body()).trim_matches('"').split('(').next()?.trim() {
            "map" => Some(ValueShape::Map),
            "object" => Some(ValueShape::Object),
            _ => None,
        }
    }
}
