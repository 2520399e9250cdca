//! Attribute paths, as `ignore_changes` spells them: `tags["Owner"]`, `site_config[0].always_on`.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use hcl_edit::expr::{Expression, TraversalOperator};
use miette::Diagnostic;
use thiserror::Error;

use super::expression;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Attr(String),
    /// A key in brackets. It differs from `Attr`, because on a map `tags.Owner` ignores nothing.
    Key(String),
    Index(u64),
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attr(name) | Self::Key(name) => Some(name),
            Self::Index(_) => None,
        }
    }

    /// Its name, or its index in digits.
    pub fn as_key(&self) -> String {
        match self {
            Self::Attr(name) | Self::Key(name) => name.clone(),
            Self::Index(index) => index.to_string(),
        }
    }
}

/// A path into a resource, such as `tags["Owner"]`. It begins with an attribute, and is cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttrPath(Arc<[Step]>);

#[derive(Debug, Clone, PartialEq, Eq, Error, Diagnostic)]
pub enum PathError {
    #[error("`{written}` has a splat, which ignore_changes does not take")]
    #[diagnostic(help("Ignore `{whole}` whole, or name one element of a list, as in `{whole}[0]`."))]
    Splat { written: String, whole: AttrPath },

    #[error("`{0}` is not a fixed attribute path")]
    #[diagnostic(help(
        "Write a path such as tags, tags[\"Owner\"] or site_config[0].always_on. In a shell, put it in single quotes."
    ))]
    NotStatic(String),
}

impl AttrPath {
    pub fn attribute(name: &str) -> Self {
        Self([Step::Attr(name.to_owned())].into())
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn root(&self) -> &str {
        self.0[0].name().unwrap_or_default()
    }

    pub fn join(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        Self(self.0.iter().cloned().chain(steps).collect())
    }

    /// The first `length` steps, and at least one.
    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length.max(1)).cloned().collect())
    }

    /// Whether ignoring this path ignores `other` too.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// Whether one of the two covers the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.covers(other) || other.covers(self)
    }

    pub fn from_expression(expression: &Expression) -> Result<Self, PathError> {
        let written = || expression.to_string().trim().to_owned();
        let not_static = || PathError::NotStatic(written());
        let (root, operators) = match expression {
            Expression::Traversal(traversal) => (&traversal.expr, traversal.operators.as_slice()),
            other => (other, [].as_slice()),
        };
        let mut steps = vec![Step::Attr(root.as_variable().ok_or_else(not_static)?.as_str().to_owned())];
        for operator in operators {
            steps.push(match operator.value() {
                TraversalOperator::GetAttr(name) => Step::Attr(name.as_str().to_owned()),
                TraversalOperator::LegacyIndex(index) => Step::Index(*index.value()),
                TraversalOperator::Index(Expression::Number(index)) => {
                    Step::Index(index.as_u64().ok_or_else(not_static)?)
                }
                TraversalOperator::Index(key) => Step::Key(expression::string(key).ok_or_else(not_static)?),
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                    return Err(PathError::Splat { written: written(), whole: Self(steps.into()) });
                }
            });
        }
        Ok(Self(steps.into()))
    }
}

impl FromStr for AttrPath {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        let text = text.trim();
        // Most entries are one word, and a word such as `null` is a name here too.
        if hcl_edit::Ident::try_new(text).is_ok() {
            return Ok(Self::attribute(text));
        }
        let parsed = expression::parse(text.as_bytes()).map_err(|_| PathError::NotStatic(text.to_owned()))?;
        Self::from_expression(&parsed)
    }
}

impl fmt::Display for AttrPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.root())?;
        self.0[1..].iter().try_for_each(|step| match step {
            Step::Attr(name) => write!(out, ".{name}"),
            Step::Key(key) => write!(out, "[{}]", expression::quote(key)),
            Step::Index(index) => write!(out, "[{index}]"),
        })
    }
}

impl serde::Serialize for AttrPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Paths among which to look for others, in a time that does not grow with their number.
#[derive(Debug, Clone, Default)]
pub struct PathSet(BTreeSet<Arc<[Step]>>);

impl PathSet {
    pub fn contains(&self, path: &AttrPath) -> bool {
        self.0.contains(path.steps())
    }

    /// Whether a path in the set lies above `path`.
    pub fn has_parent_of(&self, path: &AttrPath) -> bool {
        (1..path.0.len()).any(|length| self.0.contains(&path.0[..length]))
    }

    pub fn covers(&self, path: &AttrPath) -> bool {
        self.contains(path) || self.has_parent_of(path)
    }
}

impl<'a> FromIterator<&'a AttrPath> for PathSet {
    fn from_iter<I: IntoIterator<Item = &'a AttrPath>>(paths: I) -> Self {
        Self(paths.into_iter().map(|path| path.0.clone()).collect())
    }
}

/// The paths with commas between them.
pub fn joined<'a>(paths: impl IntoIterator<Item = &'a AttrPath>) -> String {
    paths.into_iter().map(AttrPath::to_string).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> AttrPath {
        text.parse().unwrap()
    }

    #[test]
    fn spellings_of_one_path_are_equal() {
        assert_eq!(path("a.0.b"), path("a[ 0 ].b"));
        assert_eq!(path("a.0.b").to_string(), "a[0].b");
        assert_eq!(path(r#"tags["$${x} \u00e9"]"#).to_string(), r#"tags["$${x} é"]"#);
    }

    #[test]
    fn a_parent_covers_its_children_only() {
        assert!(path("tags").covers(&path(r#"tags["a"]"#)));
        assert!(!path("tags").covers(&path("tags_all")));
        assert!(!path("tags.a").covers(&path(r#"tags["a"]"#)));
    }

    #[test]
    fn anything_computed_is_refused() {
        assert!(matches!("tag[*].key".parse::<AttrPath>(), Err(PathError::Splat { .. })));
        for text in ["", "a[b]", "a[-1]", "a[\"${b}\"]", "f(a)", "a, b", "(a)", "a\nb = 1"] {
            assert!(matches!(text.parse::<AttrPath>(), Err(PathError::NotStatic(_))), "{text}");
        }
    }
}
