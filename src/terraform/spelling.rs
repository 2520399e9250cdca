//! Paths into an attribute that takes any type. There the value decides how a path is spelled:
//! `input["a"]` ignores one key of a map but the whole of an object, and `input.a` ignores nothing
//! of a map.

use hcl_edit::Ident;
use hcl_edit::expr::Expression;

use super::found::What;
use super::module::Module;
use super::resource::Resource;
use crate::schema::Refusal;
use crate::syntax::{AttrPath, Step};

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
            [found] => self.value(found).map_or(Kind::Unknown, |value| self.kind_of(&value)),
            _ => Kind::Unknown,
        }
    }

    fn kind_of(&self, value: &Expression) -> Kind {
        match value {
            Expression::Object(_) => Kind::Object,
            Expression::ForExpr(each) if each.key_expr.is_some() => Kind::Object,
            Expression::FuncCall(call) => match call.name.name.as_str() {
                "tomap" => Kind::Map,
                "jsondecode" | "yamldecode" => Kind::Objects,
                "merge" if call.args.iter().any(Expression::is_object) => Kind::Object,
                _ => Kind::Unknown,
            },
            Expression::Traversal(_) => self.kind_of_variable(value).unwrap_or(Kind::Unknown),
            Expression::Conditional(_) | Expression::Variable(_) | Expression::Parenthesis(_) => Kind::Unknown,
            _ => Kind::Other,
        }
    }

    /// What the type of `var.NAME` makes of any value.
    fn kind_of_variable(&self, reference: &Expression) -> Option<Kind> {
        let path = AttrPath::from_expression(reference).ok()?;
        let ("var", [_, name]) = (path.root(), path.steps()) else { return None };
        let variable = self.blocks("variable").find(|block| block.label(0).as_deref() == name.name())?;
        let declared = variable.document.text.str(variable.argument("type")?.body());
        match declared.trim_matches('"').split('(').next()?.trim() {
            "map" => Some(Kind::Map),
            "object" => Some(Kind::Object),
            _ => None,
        }
    }
}
