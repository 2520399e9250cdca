//! Where a value comes from. Only a tracing evaluator gives values a trail, and no comparison looks at it.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::computation::Computation;
use super::unresolved::{FrameId, Unknown, Unresolved};
use super::value::{CollectionKind, Value};
use crate::language::syntax::{ItemId, Step};
use crate::system::text::Span;

/// Each place is tried by evaluating the project, and the likeliest come first.
const MOST_PLACES: usize = 12;

/// A longer reference counts as computed from the part that these steps lead to.
const MOST_STEPS: usize = 16;

/// Past this size, which is about a hundred members, a default is edited where it is before it is copied.
const LARGEST_COPY: usize = 8 * 1024;

/// What [`Item::identity`](crate::language::syntax::Item::identity) gives.
pub type ItemKey = (usize, ItemId);

/// The history of one value. In
///
/// ```hcl
/// size = lookup(var.sizes, "web", 25)
/// ```
///
/// the trail of `size` ends at the literal `25` if the key is missing, and its first place is a new key `web` in the
/// map that `var.sizes` comes from.
#[derive(Debug, Clone, Default)]
pub struct Trail(Option<Arc<TrailNode>>);

#[derive(Debug, Clone, Default)]
pub struct TrailNode {
    pub derivation: Derivation,
    /// The literal, or the expression that computes the value.
    pub end: Option<ValuePlace>,
    /// Where another value could be written in its stead. They are guesses, which evaluating the new code confirms.
    pub places: Vec<WritePlace>,
    /// What it is computed from, and what has picked it.
    pub inputs: Vec<Value>,
    /// For an unknown value, a hash of the text that computes it. With equal inputs, it is then the same value.
    pub formula: u64,
    /// For an unknown value, as far as that can be told.
    pub computation: Option<Computation>,
    pub is_sensitive: bool,
    /// It is computed from a known `terraform.workspace`, and not just picked by it.
    pub is_from_workspace: bool,
    /// It is past a limit, so `inputs` may lack something.
    pub is_unreadable: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Derivation {
    /// An unknown value that an operation has made from its inputs. The expression around it completes the trail.
    #[default]
    Pending,
    /// It is written out, or is a null because nothing is written.
    Literal,
    Computed,
    /// `jsonencode` of the first input.
    Encoded,
    /// An unknown list that is made of the elements of the first input, as by `flatten`.
    SameElements,
    /// An unknown set that is made of the inputs, whatever their order.
    Unordered,
    /// All the text of a file.
    FileText,
    /// A part of a resource or of a call's outputs. The first step is the instance's key, or empty.
    Reference {
        frame: FrameId,
        block: Arc<str>,
        steps: Vec<String>,
    },
    /// A block as an object, or the nested blocks of one name as a list.
    Block,
    /// A root's variable that no file gives its value.
    CommandLine,
    /// A root's variable that may come from any of several `.tfvars` files.
    SeveralFiles,
}

/// A value's position in a file. It need not exist yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ValuePlace {
    pub anchor: Anchor,
    /// An expression inside the argument. `None` for all of it.
    pub part: Option<Span>,
    /// Below that.
    pub keys: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Anchor {
    Argument(ItemKey),
    /// A top-level block, and the n-th nested block of each name. The first key is the name of an argument.
    Block(ItemKey, Arc<[(String, usize)]>),
    /// A file in HCL. The first key is the name of an argument.
    File(Arc<Path>),
    Json(Arc<Path>),
    Yaml(Arc<Path>),
    /// An element that the collection of a `dynamic` block does not have yet.
    NewElement,
}

#[derive(Debug, Clone)]
pub struct WritePlace {
    pub place: ValuePlace,
    pub kind: WriteKind,
    /// The collections on the way that have to be written out too, each with the number of keys that lead to it.
    /// A new argument replaces all of a default, and not just the member that differs.
    pub copies: Vec<(usize, Value)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    Existing,
    New,
    /// A new key that `merge` would let win. It suits only a value whose own literal is not the user's.
    Masking,
}

impl PartialEq for Trail {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Trail {}

impl Hash for Trail {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl From<TrailNode> for Trail {
    fn from(mut node: TrailNode) -> Self {
        node.places.truncate(MOST_PLACES);
        Self(Some(Arc::new(node)))
    }
}

impl Trail {
    pub(super) fn node(&self) -> Option<&TrailNode> {
        self.0.as_deref()
    }

    /// For an unknown value that an operation makes from `whole`.
    pub(super) fn after(whole: &Arc<Unknown>) -> Self {
        if whole.trail.node().is_none_or(|node| node.derivation == Derivation::Pending) {
            return whole.trail.clone();
        }
        TrailNode { inputs: vec![Value::Unresolved(Unresolved::Unknown(Arc::clone(whole)))], ..TrailNode::default() }
            .into()
    }

    /// For a member of `whole`. Without a name, it may be any.
    pub(super) fn of_part(whole: &Arc<Unknown>, name: Option<&str>) -> Self {
        let Some(mut node) = whole.trail.node().cloned() else { return Self::default() };
        let Derivation::Reference { steps, .. } = &mut node.derivation else { return Self::after(whole) };
        if steps.len() == MOST_STEPS {
            return Self::after(whole);
        }
        steps.push(name.unwrap_or_default().to_owned());
        node.into()
    }
}

impl TrailNode {
    pub fn new(derivation: Derivation, inputs: Vec<Value>) -> Self {
        let is_from_workspace = inputs.iter().any(Value::is_from_workspace);
        Self { derivation, inputs, is_from_workspace, ..Self::default() }
    }

    pub fn written_at(place: ValuePlace) -> Self {
        let places = vec![WritePlace::new(place.clone(), WriteKind::Existing)];
        Self { derivation: Derivation::Literal, end: Some(place), places, ..Self::default() }
    }
}

impl ValuePlace {
    pub fn of(anchor: Anchor) -> Self {
        Self { anchor, part: None, keys: Vec::new() }
    }

    pub fn below(&self, steps: &[Step]) -> Self {
        Self { anchor: self.anchor.clone(), part: self.part.clone(), keys: [&self.keys, steps].concat() }
    }
}

impl WritePlace {
    pub fn new(place: ValuePlace, kind: WriteKind) -> Self {
        Self { place, kind, copies: Vec::new() }
    }

    pub fn below(&self, steps: &[Step]) -> Self {
        Self { place: self.place.below(steps), kind: self.kind, copies: self.copies.clone() }
    }
}

impl Value {
    /// The value without the trail around a scalar.
    #[inline]
    pub fn plain(&self) -> &Self {
        if let Self::Traced(traced) = self { &traced.0 } else { self }
    }

    pub fn trail(&self) -> Option<&TrailNode> {
        match self {
            Self::Traced(traced) => traced.1.node(),
            Self::List(list) => list.trail.node(),
            Self::Object(object) => object.trail.node(),
            Self::Unresolved(Unresolved::Unknown(unknown)) => unknown.trail.node(),
            _ => None,
        }
    }

    /// The value of `terraform.workspace`.
    pub fn workspace(name: &str) -> Self {
        let node = TrailNode::new(Derivation::Computed, Vec::new());
        Self::from(name).with_trail(TrailNode { is_from_workspace: true, ..node })
    }

    pub(super) fn is_from_workspace(&self) -> bool {
        self.trail().is_some_and(|node| node.is_from_workspace)
    }

    pub fn places(&self) -> &[WritePlace] {
        self.trail().map_or(&[], |node| &node.places)
    }

    /// Where a member that this collection lacks could be added.
    pub fn places_for(&self, step: Step) -> Vec<WritePlace> {
        let new = |place: &WritePlace| {
            let kind = if place.kind == WriteKind::Masking { WriteKind::Masking } else { WriteKind::New };
            WritePlace { kind, ..place.below(std::slice::from_ref(&step)) }
        };
        self.places().iter().map(new).collect()
    }

    /// The null of something that is not written, and could be at these places.
    pub fn unset(places: Vec<WritePlace>, end: Option<ValuePlace>) -> Self {
        Self::Null.with_trail(TrailNode { places, end, ..TrailNode::new(Derivation::Literal, Vec::new()) })
    }

    pub fn with_trail(self, trail: impl Into<Trail>) -> Self {
        let trail = trail.into();
        match self {
            Self::List(mut list) => {
                Arc::make_mut(&mut list).trail = trail;
                Self::List(list)
            }
            Self::Object(mut object) => {
                Arc::make_mut(&mut object).trail = trail;
                Self::Object(object)
            }
            Self::Unresolved(Unresolved::Unknown(mut unknown)) => {
                Arc::make_mut(&mut unknown).trail = trail;
                Self::Unresolved(Unresolved::Unknown(unknown))
            }
            Self::Unresolved(_) | Self::Namespace(..) => self,
            scalar => Self::Traced(Arc::new((scalar.plain().clone(), trail))),
        }
    }

    /// For the result of converting `original`.
    pub(super) fn with_trail_of(self, original: &Self) -> Self {
        let trail = match original {
            Self::Traced(traced) => &traced.1,
            Self::List(list) if list.trail.0.is_some() => &list.trail,
            Self::Object(object) if object.trail.0.is_some() => &object.trail,
            _ => return self,
        };
        if let Self::Unresolved(_) = self {
            return self.with_trail(TrailNode::new(Derivation::Pending, vec![original.clone()]));
        }
        self.with_trail(trail.clone())
    }

    /// Gives the value and each part of it the trail that `change` returns for it and for the steps to it. Where that
    /// is `None`, the part stays as it is with all that it holds.
    pub fn retraced(&self, change: &impl Fn(&Self, &[Step]) -> Option<Trail>) -> Self {
        self.retraced_at(&mut Vec::new(), change)
    }

    fn retraced_at(&self, steps: &mut Vec<Step>, change: &impl Fn(&Self, &[Step]) -> Option<Trail>) -> Self {
        let Some(trail) = change(self, steps) else { return self.clone() };
        let mut inside = |step: Step, member: &mut Self| {
            steps.push(step);
            *member = member.retraced_at(steps, change);
            steps.pop();
        };
        let mut value = self.clone();
        match &mut value {
            Self::List(list) => {
                for (index, element) in (0..).zip(&mut Arc::make_mut(list).items) {
                    inside(Step::Index(index), element);
                }
            }
            Self::Object(object) => {
                let object = Arc::make_mut(object);
                for (key, member) in &mut object.items {
                    inside(Step::Key(key.clone()), member);
                }
                if let CollectionKind::Open(rest) = &mut object.form
                    && let Self::Unresolved(changed) = Self::Unresolved(rest.clone()).retraced_at(steps, change)
                {
                    *rest = changed;
                }
            }
            _ => {}
        }
        value.with_trail(trail)
    }

    /// Changes the trail of the value, and that of each part of it.
    pub fn amended(&self, change: &impl Fn(&mut TrailNode, &[Step])) -> Self {
        self.retraced(&|part, steps| {
            let mut node = part.trail().cloned().unwrap_or_else(|| TrailNode::new(Derivation::Computed, Vec::new()));
            change(&mut node, steps);
            Some(node.into())
        })
    }

    /// Gives `node` to each part that has no trail yet.
    pub fn completed(&self, node: TrailNode) -> Self {
        let shared = Trail::from(node);
        self.retraced(&|part, steps| match part.trail() {
            None if matches!(part, Self::Unresolved(Unresolved::Unknown(unknown)) if unknown.is_unreadable) => {
                Some(TrailNode { is_unreadable: true, ..shared.node()?.clone() }.into())
            }
            None => Some(shared.clone()),
            Some(pending) if pending.derivation == Derivation::Pending => {
                let mut node = shared.node()?.clone();
                node.inputs.extend_from_slice(&pending.inputs);
                node.is_sensitive |= pending.is_sensitive;
                if let Some(computation) = &mut node.computation {
                    computation.steps.extend(steps.iter().map(|step| Some(step.as_key())));
                }
                node.computation = pending.computation.clone().or(node.computation);
                Some(node.into())
            }
            Some(_) => None,
        })
    }

    /// For data that is written out at this place.
    pub fn placed_at(&self, place: &ValuePlace) -> Self {
        self.retraced(&|_, steps| Some(TrailNode::written_at(place.below(steps)).into()))
    }

    /// For a default: what is written at one of `places` replaces it, and its own literal is left alone.
    pub fn replaceable_at(&self, places: &[WritePlace]) -> Self {
        if self.bytes() > LARGEST_COPY {
            return self.also_at(places);
        }
        self.with_places(places, |own, others| *own = others)
    }

    /// For a fallback, which is edited only if none of `places` will do.
    pub fn preferably_at(&self, places: &[WritePlace]) -> Self {
        self.with_places(places, |own, others| *own = [others, std::mem::take(own)].concat())
    }

    /// For a value that something written at one of `places` would win over.
    pub fn also_at(&self, places: &[WritePlace]) -> Self {
        self.with_places(places, Vec::extend)
    }

    fn with_places(&self, places: &[WritePlace], combine: impl Fn(&mut Vec<WritePlace>, Vec<WritePlace>)) -> Self {
        if places.is_empty() {
            return self.clone();
        }
        let mut places = places.to_vec();
        if self.form().is_some() {
            places.iter_mut().for_each(|each| each.copies.push((each.place.keys.len(), self.clone())));
        }
        self.amended(&|node, steps| combine(&mut node.places, places.iter().map(|each| each.below(steps)).collect()))
    }
}
