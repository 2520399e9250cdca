//! Paths into an attribute that takes any type. There the value decides how a path is spelled:
//! `input["a"]` ignores one key of a map but the whole of an object, and `input.a` ignores nothing
//! of a map.

use hcl_edit::Ident;

use super::lookup::{Lookup, What};
use super::module::Module;
use super::outline;
use super::resource::Resource;
use crate::config::schema::Refusal;
use crate::language::eval::{Form, Mention, Stop, Value};
use crate::language::syntax::{AttrPath, Step};

pub(super) enum Spelling {
    Right,
    Wrong(Refusal),
    /// The path names a key of this value, which may be an object.
    Unclear(AttrPath),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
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
        let (mut right, mut kind) = (path.prefix(1), Kind::Other);
        for step in &path.steps()[1..] {
            if kind != Kind::Objects {
                kind = self.kind_at(resource, &right);
            }
            let step = match (kind, step) {
                (Kind::Object | Kind::Objects, Step::Key(key)) if Ident::try_new(key).is_ok() => {
                    Step::Attr(key.clone())
                }
                (Kind::Object | Kind::Objects, Step::Key(_)) => {
                    return Spelling::Wrong(Refusal::KeyOfObject { written: path.clone(), whole: right });
                }
                (Kind::Map, Step::Attr(name)) => Step::Key(name.clone()),
                (Kind::Unknown, Step::Key(_)) => return Spelling::Unclear(right),
                _ => step.clone(),
            };
            right = right.join([step]);
        }
        if right == *path {
            return Spelling::Right;
        }
        Spelling::Wrong(Refusal::Misspelt { written: path.clone(), right, terraform_rejects: false })
    }

    fn kind_at(&self, resource: &Resource<'a>, path: &AttrPath) -> Kind {
        match &self.lookup(resource, path)[..] {
            [] => Kind::Other,
            [found] if matches!(found.what, What::Block(_)) => Kind::Other,
            [found] => self.kind_of(&self.values.value(found)),
            _ => Kind::Unknown,
        }
    }

    fn kind_of(&self, value: &Value) -> Kind {
        match value {
            Value::Object(map) if map.form == Form::Uniform => Kind::Map,
            Value::Object(_) => Kind::Object,
            Value::Stopped(Stop::Unknown(unknown)) => {
                let calls = |name: &str| unknown.certain.contains(&Mention::Function(name.to_owned()));
                let variable = unknown.name.as_deref().and_then(|name| name.strip_prefix("var."));
                match variable.and_then(|name| self.kind_of_variable(name)) {
                    Some(kind) => kind,
                    None if calls("jsondecode") || calls("yamldecode") => Kind::Objects,
                    None => Kind::Unknown,
                }
            }
            Value::Stopped(_) => Kind::Unknown,
            _ => Kind::Other,
        }
    }

    /// What the type of a variable makes of any value.
    fn kind_of_variable(&self, name: &str) -> Option<Kind> {
        let (file, declared) = self.values.outline().get(outline::Kind::Variable, name)?.argument("type")?;
        match file.document.text.str(declared.body()).trim_matches('"').split('(').next()?.trim() {
            "map" => Some(Kind::Map),
            "object" => Some(Kind::Object),
            _ => None,
        }
    }
}
