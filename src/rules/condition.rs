//! The language of a rule's `when` and `ignore`, read from HCL expressions.

use std::fmt;

use hcl_edit::expr::{BinaryOperator, Expression, UnaryOperator};
use regex_lite::Regex;

use crate::config::version::VersionRange;
use crate::language::fields::{Mistake, constant, shown, string};
use crate::language::syntax::{AttrPath, expression};
use crate::language::wildcard::Wildcard;

/// A rule's `when`, such as `set(scaling_config) && !imported()`.
#[derive(Debug, Clone)]
pub(super) enum Condition {
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
    Not(Box<Self>),
    /// True unless the inner condition is false.
    Maybe(Box<Self>),
    /// False unless the inner condition is true.
    Surely(Box<Self>),
    Set(AttrPath),
    OneOf(AttrPath, Vec<hcl::Value>),
    /// The list at the path has this element.
    Holds(AttrPath, hcl::Value),
    Same(AttrPath, AttrPath),
    Matches(AttrPath, Regex),
    Literal(AttrPath),
    Constant(AttrPath),
    FromData(AttrPath, Wildcard),
    /// The value, or an element of it, is this attribute of a resource of this type, or of a `data.TYPE`.
    FromAttribute(AttrPath, Wildcard, String),
    Ignored(AttrPath),
    Calls(AttrPath, String),
    Imported,
    Version(VersionRange),
    Companion(Companion, Option<Box<Self>>),
    /// The other way round: this resource's argument at `link` refers to one that meets the condition.
    RefersTo(Companion, Box<Self>),
    Sibling(Sibling),
}

/// Another resource, or another instance of this one, that has the same values at `same`.
///
/// `sibling("aws_iam_role_policy_attachment", [policy_arn], roles, role)` is an attachment of the same policy, whose
/// `role` is not among this resource's `roles`.
#[derive(Debug, Clone)]
pub(super) struct Sibling {
    pub resource_type: String,
    pub same: Vec<AttrPath>,
    /// A path of this resource, and one of the other that has to hold something more.
    pub lacking: Option<(AttrPath, AttrPath)>,
}

/// Another resource, of one of these types, whose argument at `link` refers to this one.
#[derive(Debug, Clone)]
pub(super) struct Companion {
    pub types: Vec<Wildcard>,
    pub link: AttrPath,
}

/// An element of `ignore`.
#[derive(Debug, Clone)]
pub(super) enum IgnoreItem {
    Path(AttrPath),
    IfSet(AttrPath),
    KeysCalling {
        map: AttrPath,
        function: String,
    },
    /// `exempt` match `TYPE.PATH`.
    ArgumentsCalling {
        function: String,
        exempt: Vec<Wildcard>,
    },
    CompanionKeys {
        map: AttrPath,
        companion: Companion,
        key: AttrPath,
    },
}

const CONDITIONS: &[&str] = &[
    "set(PATH)",
    "contains([VALUE, …], PATH) or contains(PATH, VALUE)",
    "matches(PATH, \"REGEX\")",
    "literal(PATH)",
    "constant(PATH)",
    "from_data(PATH[, \"TYPE\"])",
    "from_attribute(PATH, \"TYPE.ATTRIBUTE\")",
    "calls(PATH, \"FUNCTION\")",
    "ignored(PATH)",
    "imported()",
    "version(\"CONSTRAINT\")",
    "maybe(CONDITION)",
    "surely(CONDITION)",
    "companion(\"TYPE\", PATH[, CONDITION])",
    "refers_to(\"TYPE\", PATH, CONDITION)",
    "sibling(\"TYPE\", [PATH, …][, PATH, PATH])",
];
const TARGETS: &[&str] = &[
    "if_set(PATH)",
    "keys_calling(PATH, \"FUNCTION\")",
    "arguments_calling(\"FUNCTION\", \"TYPE.PATH\", …)",
    "companion_keys(PATH, \"TYPE\", PATH, PATH)",
];

impl Condition {
    pub fn read(source: &Expression) -> Result<Self, Mistake> {
        let inner = |source| Self::read(source).map(Box::new);
        match source {
            Expression::Parenthesis(group) => Self::read(group.inner()),
            Expression::UnaryOp(unary) if *unary.operator == UnaryOperator::Not => Ok(Self::Not(inner(&unary.expr)?)),
            Expression::BinaryOp(binary) => {
                let (left, right) = (&binary.lhs_expr, &binary.rhs_expr);
                match *binary.operator {
                    BinaryOperator::And => Ok(Self::And(inner(left)?, inner(right)?)),
                    BinaryOperator::Or => Ok(Self::Or(inner(left)?, inner(right)?)),
                    BinaryOperator::Eq => Self::equality(left, right),
                    BinaryOperator::NotEq => Ok(Self::Not(Box::new(Self::equality(left, right)?))),
                    _ => Err(not_a_condition(source)),
                }
            }
            Expression::FuncCall(call) => Self::function(&call.name.name, &call.args.iter().collect::<Vec<_>>()),
            _ => Err(not_a_condition(source)),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let parsed = expression::parse(text.as_bytes()).ok()?;
        Self::read(&parsed).ok()
    }

    pub fn never() -> Self {
        Self::OneOf(AttrPath::attribute("id"), Vec::new())
    }

    /// Its parts that do not join or turn other conditions.
    pub fn tests(&self) -> Vec<&Self> {
        match self {
            Self::And(left, right) | Self::Or(left, right) => [left.tests(), right.tests()].concat(),
            Self::Not(inner) | Self::Maybe(inner) | Self::Surely(inner) => inner.tests(),
            test => vec![test],
        }
    }

    pub fn asks_about_others(&self) -> bool {
        match self {
            Self::And(left, right) | Self::Or(left, right) => left.asks_about_others() || right.asks_about_others(),
            Self::Not(inner) | Self::Maybe(inner) | Self::Surely(inner) => inner.asks_about_others(),
            other => matches!(other, Self::Companion(..) | Self::RefersTo(..)),
        }
    }

    /// The argument that a test looks at. The test is false if the block does not have it.
    pub fn argument(&self) -> Option<&AttrPath> {
        match self {
            Self::Set(path)
            | Self::OneOf(path, _)
            | Self::Holds(path, _)
            | Self::Same(path, _)
            | Self::Matches(path, _)
            | Self::Literal(path)
            | Self::Constant(path)
            | Self::FromData(path, _)
            | Self::FromAttribute(path, ..)
            | Self::Calls(path, _) => Some(path),
            _ => None,
        }
    }

    fn equality(left: &Expression, right: &Expression) -> Result<Self, Mistake> {
        let compare = |subject, value| match value {
            hcl::Value::Null => Ok(Self::Not(Box::new(Self::Set(path(subject)?)))),
            value => Ok(Self::OneOf(path(subject)?, vec![value])),
        };
        match (expression::scalar(left), expression::scalar(right)) {
            (_, Some(value)) => compare(left, value),
            (Some(value), None) => compare(right, value),
            (None, None) => Ok(Self::Same(path(left)?, path(right)?)),
        }
    }

    fn function(name: &str, arguments: &[&Expression]) -> Result<Self, Mistake> {
        let misused = || misuse(name, CONDITIONS);
        Ok(match (name, arguments) {
            ("set", [subject]) => Self::Set(path(subject)?),
            ("contains", [list, element]) => match (constant(list), expression::scalar(element)) {
                (Some(hcl::Value::Array(values)), _) => Self::OneOf(path(element)?, values),
                (None, Some(value)) => Self::Holds(path(list)?, value),
                _ => return Err(misused()),
            },
            ("matches", [subject, pattern]) => {
                let invalid = |error| {
                    Mistake::new(format!("invalid regular expression: {error}"), "Backslashes are doubled in a string.")
                };
                Self::Matches(path(subject)?, Regex::new(&string(pattern)?).map_err(invalid)?)
            }
            ("literal", [subject]) => Self::Literal(path(subject)?),
            ("constant", [subject]) => Self::Constant(path(subject)?),
            ("from_data", [subject]) => Self::FromData(path(subject)?, Wildcard::new("*")),
            ("from_data", [subject, data_type]) => Self::FromData(path(subject)?, Wildcard::new(&string(data_type)?)),
            ("calls", [subject, function]) => Self::Calls(path(subject)?, string(function)?),
            ("from_attribute", [subject, attribute]) => {
                let attribute = string(attribute)?;
                let (of_type, name) = attribute.rsplit_once('.').ok_or_else(misused)?;
                Self::FromAttribute(path(subject)?, Wildcard::new(of_type), name.to_owned())
            }
            ("ignored", [subject]) => Self::Ignored(path(subject)?),
            ("imported", []) => Self::Imported,
            ("version", [constraint]) => {
                let range = Some(string(constraint)?)
                    .filter(|text| !text.contains("!="))
                    .and_then(|text| VersionRange::parse(&text));
                Self::Version(range.ok_or_else(|| {
                    Mistake::new("invalid version constraint", "Write it as version(\">= 4.0, < 4.27\").")
                })?)
            }
            ("maybe", [condition]) => Self::Maybe(Box::new(Self::read(condition)?)),
            ("surely", [condition]) => Self::Surely(Box::new(Self::read(condition)?)),
            ("sibling", [resource_type, Expression::Array(same), rest @ ..]) if !same.is_empty() => {
                let lacking = match rest {
                    [] => None,
                    [own, other] => Some((path(own)?, path(other)?)),
                    _ => return Err(misused()),
                };
                let same = same.iter().map(path).collect::<Result<_, _>>()?;
                Self::Sibling(Sibling { resource_type: string(resource_type)?, same, lacking })
            }
            ("companion", [types, link]) => Self::Companion(Companion::read(types, link)?, None),
            ("companion", [types, link, condition]) => {
                Self::Companion(Companion::read(types, link)?, Some(Box::new(Self::read(condition)?)))
            }
            ("refers_to", [types, link, condition]) => {
                Self::RefersTo(Companion::read(types, link)?, Box::new(Self::read(condition)?))
            }
            _ => return Err(misused()),
        })
    }
}

impl Companion {
    fn read(types: &Expression, link: &Expression) -> Result<Self, Mistake> {
        let types: Vec<_> = types.as_array().map_or_else(|| vec![types], |several| several.iter().collect());
        let types = types.into_iter().map(|name| Ok(Wildcard::new(&string(name)?))).collect::<Result<_, _>>()?;
        Ok(Self { types, link: path(link)? })
    }
}

impl IgnoreItem {
    pub fn read(source: &Expression) -> Result<Self, Mistake> {
        let Expression::FuncCall(call) = source else { return path(source).map(Self::Path) };
        Ok(match (call.name.name.as_str(), call.args.iter().collect::<Vec<_>>().as_slice()) {
            ("if_set", [subject]) => Self::IfSet(path(subject)?),
            ("keys_calling", [map, function]) => Self::KeysCalling { map: path(map)?, function: string(function)? },
            ("arguments_calling", [function, exempt @ ..]) => {
                let exempt = exempt.iter().map(|each| Ok(Wildcard::new(&string(each)?))).collect::<Result<_, _>>()?;
                Self::ArgumentsCalling { function: string(function)?, exempt }
            }
            ("companion_keys", [map, types, link, key]) => {
                Self::CompanionKeys { map: path(map)?, companion: Companion::read(types, link)?, key: path(key)? }
            }
            (name, _) => return Err(misuse(name, TARGETS)),
        })
    }
}

impl fmt::Display for IgnoreItem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) | Self::IfSet(path) => path.fmt(out),
            Self::ArgumentsCalling { function, .. } => write!(out, "each argument that calls {function}()"),
            Self::KeysCalling { map, .. } | Self::CompanionKeys { map, .. } => write!(out, "{map}[\"KEY\"]"),
        }
    }
}

pub(super) fn path(source: &Expression) -> Result<AttrPath, Mistake> {
    match expression::string(source) {
        Some(_) => {
            Err(Mistake::new("an attribute path takes no quotes", "Write it as in ignore_changes: tags[\"Owner\"]"))
        }
        None => AttrPath::from_expression(source).map_err(Mistake::from_error),
    }
}

fn not_a_condition(source: &Expression) -> Mistake {
    let help = "Compare a path with == or !=, or use a function such as set(PATH). Join conditions with &&, || and !.";
    Mistake::new(format!("`{}` is not a condition", shown(source)), help)
}

fn misuse(name: &str, signatures: &[&'static str]) -> Mistake {
    let name_of = |signature: &&'static str| signature.split('(').next().unwrap_or_default();
    match signatures.iter().find(|signature| name_of(signature) == name) {
        Some(signature) => {
            Mistake::new(format!("`{name}` does not take these arguments"), format!("Write {signature}."))
        }
        None => Mistake::unknown("function", name, &signatures.iter().map(name_of).collect::<Vec<_>>()),
    }
}
