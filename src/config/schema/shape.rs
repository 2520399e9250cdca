//! The type of a value, read in place from a compact notation:
//!
//! ```text
//! {arn! name? password* rule:s site_config:l{always_on} tags:m}
//! ```
//!
//! Braces hold an object's members. After a name, `!` is computed only, `?` is optional and
//! computed, and `*` is sensitive. After the colon, `l` is a list and `m` a map of what follows,
//! `s` a set, `d` anything, and nothing a scalar.

use super::refusal::Refusal;
use crate::language::syntax::{AttrPath, Step};

/// The type of a resource or of one of its attributes, in the notation above.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape<'a>(&'a str);

/// A [`Shape`] that outlives the module that it was looked up for.
#[derive(Debug, Clone)]
pub struct OwnedShape(std::sync::Arc<str>);

impl OwnedShape {
    pub fn new(shape: Shape) -> Self {
        Self(shape.0.into())
    }

    pub fn shape(&self) -> Shape<'_> {
        Shape(&self.0)
    }
}

#[derive(Debug, Clone, Copy)]
pub enum ShapeKind<'a> {
    Scalar,
    Any,
    Set,
    List(Shape<'a>),
    Map(Shape<'a>),
    Object,
}

/// An attribute or a nested block of an object.
#[derive(Debug, Clone, Copy)]
pub struct ShapeMember<'a> {
    pub name: &'a str,
    flags: &'a str,
    pub shape: Shape<'a>,
}

impl ShapeMember<'_> {
    pub fn is_computed_only(&self) -> bool {
        self.flags.contains('!')
    }

    /// The provider chooses a value when the configuration gives none.
    pub fn is_optional_and_computed(&self) -> bool {
        self.flags.contains('?')
    }

    pub fn is_sensitive(&self) -> bool {
        self.flags.contains('*')
    }
}

impl<'a> Shape<'a> {
    pub(super) fn new(notation: &'a str) -> Self {
        Self(notation)
    }

    pub fn form(self) -> ShapeKind<'a> {
        match self.0.split_at_checked(1) {
            Some(("l", element)) => ShapeKind::List(Self(element)),
            Some(("m", element)) => ShapeKind::Map(Self(element)),
            Some(("s", _)) => ShapeKind::Set,
            Some(("{", _)) => ShapeKind::Object,
            Some(_) => ShapeKind::Any,
            None => ShapeKind::Scalar,
        }
    }

    fn read_member(notation: &'a str) -> ShapeMember<'a> {
        let (head, shape) = notation.split_once(':').unwrap_or((notation, ""));
        let name = head.trim_end_matches(['!', '?', '*']);
        ShapeMember { name, flags: &head[name.len()..], shape: Self(shape) }
    }

    pub fn member(self, name: &str) -> Option<ShapeMember<'a>> {
        // Searching from the end finds `tags`, which is asked for most, without reading the rest.
        let members = self.0.strip_prefix('{')?;
        let is_member = |&start: &usize| {
            let (before, after) = members.as_bytes().split_at(start);
            let count = |brace| memchr::memchr_iter(brace, after).count();
            matches!(before.last(), None | Some(b' '))
                && after.starts_with(name.as_bytes())
                && after.get(name.len()).is_some_and(|byte| b" :!?*}".contains(byte))
                && count(b'}') == count(b'{') + 1
        };
        let start = memchr::memrchr_iter(*name.as_bytes().first()?, members.as_bytes()).find(is_member)?;
        notations(&members[start..members.len() - 1]).next().map(Self::read_member)
    }

    pub fn member_names(self) -> impl Iterator<Item = &'a str> {
        notations(self.0.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or_default())
            .map(|notation| Self::read_member(notation).name)
    }

    /// The names of all members that can be set, at every depth.
    pub fn inner_names(self) -> impl Iterator<Item = &'a str> {
        let members = self.0.split(['{', ' ', '}']).skip(1).map(Self::read_member);
        members.filter(|member| !member.name.is_empty() && !member.is_computed_only()).map(|member| member.name)
    }

    /// The last member on the way to `path`, if `ignore_changes` can take that path.
    pub fn follow(self, path: &AttrPath) -> Result<ShapeMember<'a>, Refusal> {
        let mut member = self.usable_member(path, 0)?;
        if path.steps().len() == 1 {
            return Ok(member);
        }
        let mut right = path.prefix(1);
        let mut shape = member.shape;
        let mut terraform_rejects = false;
        for (position, step) in path.steps().iter().enumerate().skip(1) {
            if let (ShapeKind::List(element), Some(_)) = (shape.form(), step.name())
                && matches!(element.form(), ShapeKind::Object)
            {
                terraform_rejects |= matches!(step, Step::Attr(_));
                (right, shape) = (right.join([Step::Index(0)]), element);
            }
            let step = match (shape.form(), step) {
                (ShapeKind::Any, step) => step.clone(),
                (ShapeKind::List(element), Step::Index(_)) => {
                    shape = element;
                    step.clone()
                }
                (ShapeKind::Map(element), Step::Attr(key) | Step::Key(key)) => {
                    shape = element;
                    Step::Key(key.clone())
                }
                (ShapeKind::Object, Step::Attr(name) | Step::Key(name)) => {
                    member = match (shape.usable_member(path, position), shape.member(name)) {
                        // A wrong spelling may ignore the whole block, whatever member it names.
                        (Err(_), Some(computed)) if !right.join([Step::Attr(name.clone())]).covers(path) => computed,
                        (usable, _) => usable?,
                    };
                    shape = member.shape;
                    Step::Attr(name.clone())
                }
                (ShapeKind::Set, _) => return Err(Refusal::InsideSet { whole: right }),
                _ => return Err(Refusal::NoSuchPart { written: path.clone(), whole: right }),
            };
            right = right.join([step]);
        }
        if right == *path {
            Ok(member)
        } else {
            Err(Refusal::Misspelt { written: path.clone(), right, terraform_rejects })
        }
    }

    fn usable_member(self, path: &AttrPath, position: usize) -> Result<ShapeMember<'a>, Refusal> {
        let name = path.steps()[position].name().unwrap_or_default();
        match self.member(name) {
            Some(member) if member.is_computed_only() => Err(Refusal::ComputedOnly(path.prefix(position + 1))),
            Some(member) => Ok(member),
            None => Err(Refusal::Missing(path.prefix(position + 1))),
        }
    }

    /// The names that the last step of `path` could have had.
    pub fn siblings(self, path: &AttrPath) -> impl Iterator<Item = &'a str> + use<'a> {
        let steps = path.steps();
        let parent = steps[..steps.len() - 1].iter().fold(self, |shape, step| {
            let mut shape = step.name().and_then(|name| shape.member(name)).map_or(shape, |member| member.shape);
            while let ShapeKind::List(element) | ShapeKind::Map(element) = shape.form() {
                shape = element;
            }
            shape
        });
        parent.member_names()
    }
}

/// Each member's notation, out of what an object's braces hold.
fn notations(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut depth = 0;
        let end = rest.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            byte == b' ' && depth == 0
        });
        let (member, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.trim_start();
        (!member.is_empty()).then_some(member)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_accepted_or_refused_with_the_reason() {
        let shape = Shape::new("{any:d arn! names:l rule:s site:l{id! on tags:m} tags:m tags_all?:m}");
        let follow = |text: &str| {
            shape.follow(&text.parse().unwrap()).map(|member| member.name).map_err(|refusal| refusal.to_string())
        };
        assert_eq!(follow("tags"), Ok("tags"));
        assert_eq!(follow(r#"site[0].tags["a"]"#), Ok("tags"));
        assert_eq!(follow("any.x[3]"), Ok("any"));
        for (path, reason) in [
            ("tag", "has no `tag`"),
            ("site[0].off", "has no `site[0].off`"),
            ("arn", "computed"),
            ("rule[0]", "is a set"),
            (r#"names["a"]"#, "no such part"),
            ("tags.a", r#"`tags["a"]`"#),
            (r#"site["on"]"#, "`site[0].on`"),
            ("site.on", "`site[0].on`"),
            ("site[0].id", "computed"),
            (r#"site["id"]"#, "`site[0].id`"),
        ] {
            assert!(follow(path).unwrap_err().contains(reason), "{path}: {:?}", follow(path));
        }
    }
}
