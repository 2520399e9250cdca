//! Values. A collection is shared and knows its size, so a copy costs nothing and a limit is checked at once.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde_json::Value as Json;

use super::trail::Trail;
use super::typing::Typing;
use super::unresolved::{FrameId, Unknown, Unresolved, fault, unknown};

pub type Eval<T = Value> = Result<T, Unresolved>;
pub type Members = BTreeMap<String, Value>;

/// Terraform calculates with far more precision, so larger numbers are not certain to agree.
pub(super) const LARGEST_NUMBER: f64 = 1e15;

/// The value of an HCL expression. Parts of it may be unknown: `{ size = 25, id = aws_vpc.main.id }` is an object
/// with one number and one [`Value::Unresolved`].
#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(Arc<str>),
    List(Arc<Collection<Vec<Self>>>),
    Object(Arc<Collection<Members>>),
    /// Its members are evaluated when they are asked for.
    Namespace(FrameId, Namespace),
    /// A member of a collection that has no value. The other members can still be used.
    Unresolved(Unresolved),
    /// A scalar or a null, with where it comes from. Only a tracing evaluator makes one. See [`Self::plain`].
    Traced(Arc<(Self, Trail)>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Collection<T> {
    pub items: T,
    pub form: CollectionKind,
    pub(super) typing: Typing,
    pub(super) trail: Trail,
    bytes: usize,
    depth: usize,
    /// Whether every part is known. Most collections are, and then nothing need go through them to find out.
    is_whole: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum CollectionKind {
    /// A tuple or an object, whose members may differ in type.
    Mixed,
    /// A list or a map.
    Uniform,
    Set,
    /// An object that has been merged with a value that is not known, and so may have more members.
    Open(Unresolved),
}

/// A name such as `var` or `local`, whose members the [`Resolver`](super::Resolver) gives one at a time.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Namespace {
    Locals,
    /// Terragrunt's `include`, and a file that is included or read.
    Includes,
    Config,
    /// Terraform's `var`, `module`, one module instance, `path`, `data` and a resource type.
    Variables,
    Calls,
    Outputs,
    Paths,
    Data(Option<String>),
    Resources(String),
}

impl Value {
    pub fn tuple(items: Vec<Self>) -> Self {
        Self::sequence(items, CollectionKind::Mixed)
    }

    pub(super) fn sequence(items: Vec<Self>, form: CollectionKind) -> Self {
        let (bytes, depth) = measure(items.iter());
        let is_whole = items.iter().all(Self::is_whole);
        Self::List(Arc::new(Collection {
            items,
            form,
            typing: Typing::Unknown,
            trail: Trail::default(),
            bytes,
            depth,
            is_whole,
        }))
    }

    pub fn record(items: Members) -> Self {
        Self::mapping(items, CollectionKind::Mixed)
    }

    pub fn mapping(items: Members, form: CollectionKind) -> Self {
        let (bytes, depth) = measure(items.values());
        let bytes = items.keys().fold(bytes, |bytes, key| bytes.saturating_add(key.len()));
        let is_whole = !matches!(form, CollectionKind::Open(_)) && items.values().all(Self::is_whole);
        Self::Object(Arc::new(Collection {
            items,
            form,
            typing: Typing::Unknown,
            trail: Trail::default(),
            bytes,
            depth,
            is_whole,
        }))
    }

    /// An object like this one, with other members.
    pub fn with_members(&self, members: Members) -> Self {
        let form = self.form().cloned().unwrap_or(CollectionKind::Mixed);
        Self::mapping(members, form).typed(self.typing()).with_trail_of(self)
    }

    /// Keeps an unknown member inside its collection, so that the other members stay usable. An error is passed on.
    pub fn member(result: Eval) -> Eval {
        match result {
            Err(unresolved) if !unresolved.is_fault() => Ok(Self::Unresolved(unresolved)),
            other => other,
        }
    }

    pub fn known(self) -> Eval {
        match self {
            Self::Unresolved(unresolved) => Err(unresolved),
            value => Ok(value),
        }
    }

    fn is_whole(&self) -> bool {
        match self {
            Self::Unresolved(_) | Self::Namespace(..) => false,
            Self::List(list) => list.is_whole,
            Self::Object(object) => object.is_whole,
            _ => true,
        }
    }

    /// Calls `visit` for each part that is not known.
    pub fn each_unresolved<'v>(&'v self, visit: &mut impl FnMut(&'v Unresolved)) {
        match self {
            _ if self.is_whole() => {}
            Self::Unresolved(unresolved) => visit(unresolved),
            Self::List(list) => list.items.iter().for_each(|each| each.each_unresolved(visit)),
            Self::Object(object) => {
                object.items.values().for_each(|each| each.each_unresolved(visit));
                if let CollectionKind::Open(unresolved) = &object.form {
                    visit(unresolved);
                }
            }
            _ => {}
        }
    }

    /// All that its unknown parts are made from.
    pub fn mentions(&self) -> Unknown {
        let mut all = Unknown::default();
        self.each_unresolved(&mut |unresolved| match unresolved {
            Unresolved::Unknown(unknown) => all.absorb(unknown, true),
            Unresolved::NeedsEnv(_) | Unresolved::Fault(_) | Unresolved::Broken(_) => {
                all.absorb(&Unknown::past_a_limit(unresolved.to_string()), true)
            }
        });
        all
    }

    /// The elements of a list. Any other value is its own only element, and null has none.
    pub fn elements(&self) -> &[Self] {
        match self {
            Self::List(list) => &list.items,
            Self::Null => &[],
            single => std::slice::from_ref(single),
        }
    }

    /// The type and the attribute, if the value is nothing but a reference to a resource or a data source.
    /// `data.aws_vpc.main.id` gives `data.aws_vpc` and `id`. The value's name tells that even in a module that it is passed to.
    pub fn referred_attribute(&self) -> Option<(&str, &str)> {
        let Self::Unresolved(Unresolved::Unknown(unknown)) = self else { return None };
        let (whole, attribute) = unknown.name.as_ref()?.strip_suffix("\"]")?.rsplit_once("[\"")?;
        let block = whole.split('[').next()?.rsplit('/').next()?;
        let (of_type, _) = block.rsplit_once('.')?;
        // `var`, `local` and `module` have no provider's prefix.
        of_type.contains('_').then_some((of_type, attribute))
    }

    /// Fails unless every part is known.
    pub fn whole(&self) -> Eval<&Self> {
        match self {
            _ if self.is_whole() => Ok(self),
            Self::Unresolved(unresolved) => Err(unresolved.clone()),
            Self::Namespace(..) => unknown("it uses a whole configuration as a value"),
            Self::List(list) => list.items.iter().try_for_each(|each| each.whole().map(drop)).map(|()| self),
            Self::Object(_) => self.object()?.values().try_for_each(|each| each.whole().map(drop)).map(|()| self),
            _ => Ok(self),
        }
    }

    /// A copy that is valid outside its evaluator: it holds no namespace, and `change` rewrites each unknown part.
    pub fn exported(&self, change: &impl Fn(Unresolved) -> Unresolved) -> Self {
        match self {
            _ if self.is_whole() => self.clone(),
            Self::Unresolved(_) | Self::Namespace(..) => {
                self.whole().map_or_else(|unresolved| Self::Unresolved(change(unresolved)), Self::clone)
            }
            Self::List(list) => {
                Self::sequence(list.items.iter().map(|each| each.exported(change)).collect(), list.form.clone())
                    .typed(&list.typing)
                    .with_trail_of(self)
            }
            Self::Object(object) => {
                let form = if let CollectionKind::Open(unresolved) = &object.form {
                    CollectionKind::Open(change(unresolved.clone()))
                } else {
                    object.form.clone()
                };
                Self::mapping(
                    object.items.iter().map(|(key, each)| (key.clone(), each.exported(change))).collect(),
                    form,
                )
                .typed(&object.typing)
                .with_trail_of(self)
            }
            scalar => scalar.clone(),
        }
    }

    pub(super) fn mismatch<T>(&self, wanted: &str) -> Eval<T> {
        if let Self::Unresolved(_) | Self::Namespace(..) = self {
            self.whole()?;
        }
        fault(format!("it uses something else where {wanted} belongs"))
    }

    pub fn may_be_null(&self) -> bool {
        match self.plain() {
            Self::Unresolved(Unresolved::Unknown(unknown)) => unknown.may_be_null,
            other => matches!(other, Self::Null | Self::Unresolved(_)),
        }
    }

    /// Whether it is the same as any value that equals it. Two unknown values are not, unless they have one name.
    pub fn is_named_or_known(&self) -> bool {
        matches!(self, Self::Unresolved(Unresolved::Unknown(unknown)) if unknown.name.is_some()) || self.whole().is_ok()
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.plain(), Self::Bool(_) | Self::Number(_) | Self::String(_))
    }

    pub fn text(&self) -> Eval<String> {
        match self.plain() {
            Self::String(text) => Ok(text.to_string()),
            Self::Bool(value) => Ok(value.to_string()),
            Self::Number(number) => Ok(number.to_string()),
            other => other.mismatch("a string"),
        }
    }

    pub fn boolean(&self) -> Eval<bool> {
        match self.plain() {
            Self::Bool(value) => Ok(*value),
            Self::String(text) if ["true", "1"].contains(&&**text) => Ok(true),
            Self::String(text) if ["false", "0"].contains(&&**text) => Ok(false),
            other => other.mismatch("a boolean"),
        }
    }

    pub fn number(&self) -> Eval<f64> {
        match self.plain() {
            Self::Number(number) => Ok(*number),
            Self::String(text) if let Some(number) = plain_number(text) => Ok(number),
            Self::String(text) if text.starts_with(|first: char| first.is_ascii_digit() || "+-.iI".contains(first)) => {
                unknown("it converts an unusual text to a number")
            }
            other => other.mismatch("a number"),
        }
    }

    pub fn index(&self) -> Eval<usize> {
        match self.number()? {
            number if number < 0.0 => unknown("it uses a negative index"),
            number if number.fract() != 0.0 => fault("it uses a fraction as an index"),
            number => Ok(number as usize),
        }
    }

    /// The elements of a tuple, a list or a set.
    pub fn list(&self) -> Eval<&[Self]> {
        match self {
            Self::List(list) => Ok(&list.items),
            other => other.mismatch("a list"),
        }
    }

    /// Fails unless all the keys are known.
    pub fn object(&self) -> Eval<&Members> {
        match self {
            Self::Object(object) if let CollectionKind::Open(unresolved) = &object.form => Err(unresolved.clone()),
            Self::Object(object) => Ok(&object.items),
            other => other.mismatch("an object"),
        }
    }

    pub fn form(&self) -> Option<&CollectionKind> {
        match self {
            Self::List(list) => Some(&list.form),
            Self::Object(object) => Some(&object.form),
            _ => None,
        }
    }

    /// The keys and values that `for` and `for_each` go through.
    pub fn pairs(&self) -> Eval<Vec<(Self, Self)>> {
        match self {
            Self::Object(_) => {
                Ok(self.object()?.iter().map(|(key, member)| (key.as_str().into(), member.clone())).collect())
            }
            Self::List(set) if set.form == CollectionKind::Set => {
                Ok(set.items.iter().map(|each| (each.clone(), each.clone())).collect())
            }
            _ => Ok(self.list()?.iter().enumerate().map(|(index, each)| (index.into(), each.clone())).collect()),
        }
    }

    pub fn from_json(json: &Json) -> Self {
        hcl::to_value(json).map_or(Self::Null, Self::from)
    }

    /// Fails unless every part is known.
    pub fn to_json(&self) -> Eval<Json> {
        Ok(match self.plain() {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::from(*value),
            Self::Number(whole) if whole.fract() == 0.0 => Json::from(*whole as i64),
            Self::Number(number) => Json::from(*number),
            Self::String(text) => Json::from(&**text),
            Self::List(list) => list.items.iter().map(Self::to_json).collect::<Eval<_>>()?,
            other => {
                let members = other.object()?.iter().map(|(key, member)| Ok((key.clone(), member.to_json()?)));
                members.collect::<Eval<_>>()?
            }
        })
    }

    pub fn bytes(&self) -> usize {
        self.size().0
    }

    /// Roughly the bytes that it would take if nothing were shared, and how deeply it nests.
    pub(super) fn size(&self) -> (usize, usize) {
        match self.plain() {
            Self::String(text) => (size_of::<Self>() + text.len(), 0),
            Self::List(list) => (list.bytes, list.depth),
            Self::Object(object) => (object.bytes, object.depth),
            Self::Unresolved(unresolved) => (unresolved.bytes(), 0),
            _ => (size_of::<Self>(), 0),
        }
    }
}

fn measure<'v>(parts: impl Iterator<Item = &'v Value>) -> (usize, usize) {
    parts
        .map(Value::size)
        .fold((size_of::<Value>(), 1), |(bytes, depth), part| (bytes.saturating_add(part.0), depth.max(part.1 + 1)))
}

/// A decimal number that is short enough to be held exactly as it is written.
pub(super) fn plain_number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let number: f64 =
        if digits.len() <= 15 && digits.splitn(2, '.').all(is_digits) { text.parse().ok()? } else { return None };
    if number == 0.0 && text.starts_with('-') { None } else { Some(number) }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self.plain(), other.plain()) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Namespace(a, a_name), Self::Namespace(b, b_name)) => a == b && a_name == b_name,
            (Self::Unresolved(a), Self::Unresolved(b)) => a == b,
            _ => false,
        }
    }
}

/// No value holds a NaN.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.plain() {
            Self::Null | Self::Namespace(..) | Self::Traced(_) => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::String(text) => text.hash(state),
            Self::List(list) => list.items.hash(state),
            Self::Object(object) => object.items.hash(state),
            Self::Unresolved(unresolved) => unresolved.hash(state),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<hcl::Value> for Value {
    fn from(value: hcl::Value) -> Self {
        match value {
            hcl::Value::Null => Self::Null,
            hcl::Value::Bool(value) => Self::Bool(value),
            hcl::Value::Number(number) => match number.as_f64() {
                Some(number) if number.abs() < LARGEST_NUMBER && plain_number(&number.to_string()).is_some() => {
                    Self::Number(number)
                }
                _ => Self::Unresolved(
                    Unknown { reason: "it uses a very long number".into(), ..Unknown::default() }.into(),
                ),
            },
            hcl::Value::String(text) => text.into(),
            hcl::Value::Array(elements) => {
                Self::tuple(elements.into_iter().map(Self::from).collect()).typed(&Typing::Literal)
            }
            hcl::Value::Object(members) => {
                Self::record(members.into_iter().map(|(key, member)| (key, member.into())).collect())
                    .typed(&Typing::Literal)
            }
        }
    }
}
