//! The ways in which evaluation ends without a value, and what can be told about that value all the same.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::mentions::{Mention, Mentions};
use super::trail::Trail;
use crate::system::problem::Problem;

/// A file or a module instance, as its resolver counts them. The first is the one that is asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameId(pub usize);

impl FrameId {
    pub const FIRST: Self = Self(0);
}

/// Why an expression has no value. `aws_vpc.main.id` is unknown, and `{}["a"]` is a fault.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Unresolved {
    /// The real tool may well find a value, but not from the text alone.
    Unknown(Arc<Unknown>),
    NeedsEnv(String),
    /// The real tool would fail here too. Only this is caught by `try`.
    Fault(String),
    Broken(Box<Problem>),
}

/// What can be told of a value that is not known. `"${var.env}-${timestamp()}"` is made from a variable and a
/// function, and is never null.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Unknown {
    /// A clause such as "it uses `var.size`". It never holds a value.
    pub reason: Arc<str>,
    /// What the value is made from.
    pub certain: Mentions,
    /// What it may be made from.
    pub possible: Mentions,
    /// It is past a limit, so it may be made from anything.
    pub is_unreadable: bool,
    pub may_be_null: bool,
    /// It is a number or a boolean.
    pub is_never_text: bool,
    /// The reference that it is, such as `terraform.workspace`. Two values with one name are equal.
    pub name: Option<String>,
    /// It may become known once this goes one way or another.
    pub branch: Option<Branch>,
    pub keys: Option<Arc<Keys>>,
    pub trail: Trail,
}

/// What is known of the keys of an unknown object.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Keys {
    /// Each is there in at least one of the ways in which the object may turn out.
    pub possible: BTreeSet<String>,
    /// Whether it can have no others.
    pub are_all: bool,
}

/// A conditional or a lookup that an unknown value decides, such as `local.sizes[terraform.workspace]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch {
    /// A hash of the name of the value that decides, or else of where the branch is evaluated.
    pub id: u64,
    /// How many ways it can go.
    pub ways: usize,
    /// The caller in which it is evaluated, for a value that has been passed to a module.
    pub caller: Option<usize>,
}

pub fn unknown<T>(reason: impl Into<Arc<str>>) -> Result<T, Unresolved> {
    Err(Unresolved::unknown(reason))
}

pub fn fault<T>(reason: impl Into<String>) -> Result<T, Unresolved> {
    Err(Unresolved::Fault(reason.into()))
}

impl Unknown {
    pub fn reference(name: String, mention: Mention) -> Self {
        let reason = format!("it uses `{name}`, which is known only when Terraform runs");
        Self { reason: reason.into(), certain: mention.into(), name: Some(name), ..Self::default() }
    }

    pub fn past_a_limit(reason: String) -> Self {
        Self { reason: reason.into(), is_unreadable: true, may_be_null: true, ..Self::default() }
    }

    /// What it is or may be made from.
    pub fn all(&self) -> impl Iterator<Item = &Mention> {
        self.certain.iter().chain(self.possible.iter())
    }

    /// Takes in what another value is made from.
    pub(super) fn absorb(&mut self, other: &Self, is_certain: bool) {
        if is_certain { &mut self.certain } else { &mut self.possible }.absorb(&other.certain);
        self.possible.absorb(&other.possible);
        if other.is_unreadable && self.reason.is_empty() {
            self.reason.clone_from(&other.reason);
        }
        self.is_unreadable |= other.is_unreadable;
    }
}

impl From<Unknown> for Unresolved {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(Arc::new(unknown))
    }
}

impl Unresolved {
    pub fn unknown(reason: impl Into<Arc<str>>) -> Self {
        Unknown { reason: reason.into(), may_be_null: true, ..Unknown::default() }.into()
    }

    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Fault(_))
    }

    pub fn branch(&self) -> Option<Branch> {
        if let Self::Unknown(unknown) = self { unknown.branch } else { None }
    }

    pub fn keys(&self) -> Option<&Keys> {
        if let Self::Unknown(unknown) = self { unknown.keys.as_deref() } else { None }
    }

    /// `None` if the value may have any key.
    pub fn all_keys(&self) -> Option<&BTreeSet<String>> {
        self.keys().filter(|keys| keys.are_all).map(|keys| &keys.possible)
    }

    /// The result for a value that is computed from this one. It has the same reason, but no name or keys.
    pub fn derived(&self, change: impl FnOnce(&mut Unknown)) -> Self {
        let Self::Unknown(unknown) = self else { return self.clone() };
        let mut unknown = Unknown { trail: Trail::after(unknown), ..Unknown::clone(unknown) };
        (unknown.name, unknown.keys, unknown.may_be_null, unknown.is_never_text) = (None, None, false, false);
        change(&mut unknown);
        unknown.into()
    }

    /// For a value that this one only picks or measures, and is no part of.
    pub(super) fn detached(&self) -> Self {
        self.derived(|unknown| (unknown.certain, unknown.possible) = (Mention::Context.into(), Mentions::default()))
    }

    /// Roughly the bytes that it takes.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Unknown(unknown) => {
                    unknown.reason.len() + size_of::<Mention>() * (unknown.certain.len() + unknown.possible.len())
                }
                Self::NeedsEnv(text) | Self::Fault(text) => text.len(),
                Self::Broken(problem) => size_of::<Problem>() + problem.message.len(),
            }
    }
}

impl fmt::Display for Unresolved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown(unknown) => out.write_str(&unknown.reason),
            Self::NeedsEnv(name) => write!(out, "it reads the environment variable {name}"),
            Self::Fault(reason) => out.write_str(reason),
            Self::Broken(problem) => out.write_str(&problem.message),
        }
    }
}
