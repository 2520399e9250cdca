//! Values, and the ways in which evaluation ends without one.

use std::collections::BTreeMap;

use thiserror::Error;

use super::state::FrameId;
use crate::problem::Problem;

pub type Eval<T = Value> = Result<T, Stop>;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Stop {
    /// Terragrunt may well find a value, but not statically.
    #[error("{0}")]
    Unknown(String),
    #[error("it reads the environment variable {0}")]
    NeedsEnv(String),
    /// Terragrunt would fail here too. Only this is caught by `try`.
    #[error("{0}")]
    Fault(String),
    #[error("{}", .0.message)]
    Broken(Box<Problem>),
}

impl Stop {
    /// Roughly the bytes that it takes.
    pub(super) fn measure(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Unknown(text) | Self::NeedsEnv(text) | Self::Fault(text) => text.len(),
                Self::Broken(problem) => size_of::<Problem>() + problem.message.len(),
            }
    }
}

pub(super) fn unknown<T>(reason: impl Into<String>) -> Eval<T> {
    Err(Stop::Unknown(reason.into()))
}

pub(super) fn fault<T>(reason: impl Into<String>) -> Eval<T> {
    Err(Stop::Fault(reason.into()))
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Self>),
    Object(BTreeMap<String, Self>),
    /// A configuration file, whose parts are evaluated when they are asked for.
    Config(FrameId),
    Locals(FrameId),
    Includes(FrameId),
    /// A member of a collection that has no value. The other members can still be used.
    Stopped(Stop),
}

impl Value {
    /// Holds back a stop that `try` could not catch, until someone asks for this member.
    pub(super) fn member(result: Eval) -> Eval {
        match result {
            Err(stop) if !matches!(stop, Stop::Fault(_)) => Ok(Self::Stopped(stop)),
            other => other,
        }
    }

    pub(super) fn known(self) -> Eval {
        match self {
            Self::Stopped(stop) => Err(stop),
            value => Ok(value),
        }
    }

    /// Fails unless every part is known.
    pub(super) fn whole(&self) -> Eval<&Self> {
        match self {
            Self::Stopped(stop) => Err(stop.clone()),
            Self::Config(_) | Self::Locals(_) | Self::Includes(_) => {
                unknown("it uses a whole configuration as a value")
            }
            Self::List(elements) => elements.iter().try_for_each(|each| each.whole().map(drop)).map(|()| self),
            Self::Object(members) => members.values().try_for_each(|each| each.whole().map(drop)).map(|()| self),
            _ => Ok(self),
        }
    }

    fn mismatch<T>(&self, wanted: &str) -> Eval<T> {
        self.whole().and_then(|_| fault(format!("it uses something else where {wanted} belongs")))
    }

    pub(super) fn text(&self) -> Eval<String> {
        match self {
            Self::String(text) => Ok(text.clone()),
            Self::Bool(value) => Ok(value.to_string()),
            Self::Number(number) if number.abs() < 1e15 => Ok(number.to_string()),
            Self::Number(_) => unknown("it uses a very large number"),
            other => other.mismatch("a string"),
        }
    }

    pub(super) fn boolean(&self) -> Eval<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            Self::String(text) => text.parse().or_else(|_| self.mismatch("a boolean")),
            other => other.mismatch("a boolean"),
        }
    }

    pub(super) fn number(&self) -> Eval<f64> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::String(text) => text
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map_or_else(|| self.mismatch("a number"), Ok),
            other => other.mismatch("a number"),
        }
    }

    pub(super) fn index(&self) -> Eval<usize> {
        match self.number()? {
            number if number < 0.0 => unknown("it uses a negative index"),
            number if number.fract() != 0.0 => fault("it uses a fraction as an index"),
            number => Ok(number as usize),
        }
    }

    pub(super) fn list(&self) -> Eval<&[Self]> {
        match self {
            Self::List(elements) => Ok(elements),
            other => other.mismatch("a list"),
        }
    }

    pub(super) fn object(&self) -> Eval<&BTreeMap<String, Self>> {
        match self {
            Self::Object(members) => Ok(members),
            other => other.mismatch("an object"),
        }
    }

    /// Roughly the bytes that it takes, and how deeply it nests.
    pub(super) fn measure(&self) -> (usize, usize) {
        let sum = |parts: &mut dyn Iterator<Item = (usize, usize)>| {
            parts.fold((size_of::<Self>(), 1), |(bytes, depth), part| (bytes + part.0, depth.max(part.1 + 1)))
        };
        match self {
            Self::String(text) => (size_of::<Self>() + text.len(), 0),
            Self::List(elements) => sum(&mut elements.iter().map(Self::measure)),
            Self::Object(members) => {
                sum(&mut members.iter().flat_map(|(key, member)| [(key.len(), 0), member.measure()]))
            }
            Self::Stopped(stop) => (stop.measure(), 0),
            _ => (size_of::<Self>(), 0),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<hcl::Value> for Value {
    fn from(value: hcl::Value) -> Self {
        match value {
            hcl::Value::Null => Self::Null,
            hcl::Value::Bool(value) => Self::Bool(value),
            hcl::Value::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::MAX)),
            hcl::Value::String(text) => Self::String(text),
            hcl::Value::Array(elements) => Self::List(elements.into_iter().map(Self::from).collect()),
            hcl::Value::Object(members) => {
                Self::Object(members.into_iter().map(|(key, member)| (key, member.into())).collect())
            }
        }
    }
}
