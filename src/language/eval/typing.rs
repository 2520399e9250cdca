//! What a collection remembers of the types that its members do not show. `hidden_types` says why they matter.

use std::sync::Arc;

use super::types::Type;
use super::unresolved::Unresolved;
use super::value::{CollectionKind, Value};

/// What is known of the types of a collection's nulls, and of its elements if it has none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Typing {
    Unknown,
    /// Each null is written as `null`, which has no type.
    Literal,
    /// The collection has been converted to this type.
    Declared(Type),
    /// It is a map or an object, as hidden types decide.
    MapOrObject,
}

impl Value {
    /// Records the typing of a collection, if there is a type that its members do not show.
    pub(super) fn typed(mut self, typing: &Typing) -> Self {
        let hides_a_type = *typing == Typing::MapOrObject
            || self.hides_element_type()
            || self.members().any(|member| *member == Self::Null);
        match &mut self {
            Self::List(list) if hides_a_type => Arc::make_mut(list).typing = typing.clone(),
            Self::Object(object) if hides_a_type => Arc::make_mut(object).typing = typing.clone(),
            _ => {}
        }
        self
    }

    pub(super) fn typing(&self) -> &Typing {
        match self {
            Self::List(list) => &list.typing,
            Self::Object(object) => &object.typing,
            _ => &Typing::Unknown,
        }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Self> {
        let list = if let Self::List(list) = self { Some(&list.items) } else { None };
        let object = if let Self::Object(object) = self { Some(object.items.values()) } else { None };
        list.into_iter().flatten().chain(object.into_iter().flatten())
    }

    /// Whether it is a list, a set or a map that is empty.
    pub(super) fn hides_element_type(&self) -> bool {
        matches!(self.form(), Some(CollectionKind::Uniform | CollectionKind::Set)) && self.members().next().is_none()
    }

    /// A value of the type that the elements of this list, set or map have.
    pub(super) fn example_of_element(&self) -> Self {
        match (self.members().find(|member| **member != Self::Null), self.typing()) {
            (_, Typing::MapOrObject) => of_any_type(),
            (Some(element), _) => element.clone(),
            (None, Typing::Declared(Type::List(element) | Type::Set(element) | Type::Map(element))) => {
                element.example()
            }
            (None, _) => of_any_type(),
        }
    }

    /// A value of the type that the null at `key` has.
    pub(super) fn example_of_member(&self, key: &Self) -> Self {
        let declared = match self.typing() {
            _ if matches!(self.form(), Some(CollectionKind::Uniform | CollectionKind::Set)) => {
                return self.example_of_element();
            }
            Typing::Literal => return Self::Null,
            Typing::Declared(Type::Tuple(types)) => key.index().ok().and_then(|index| types.get(index)),
            Typing::Declared(Type::Object(attributes)) => {
                key.text().ok().and_then(|name| attributes.get(&name)).map(|(attribute, _)| attribute)
            }
            _ => None,
        };
        declared.map_or_else(of_any_type, Type::example)
    }

    /// The members with an example for each null, or one example if their type is hidden.
    pub(super) fn examples_of_members(&self) -> impl Iterator<Item = Self> {
        let mut keys = if let Self::Object(object) = self { Some(object.items.keys()) } else { None };
        let shared = matches!(self.form(), Some(CollectionKind::Uniform | CollectionKind::Set))
            .then(|| self.example_of_element());
        let only = shared.clone().filter(|_| self.hides_element_type());
        let members = self.members().enumerate().map(move |(index, member)| {
            match (member.plain(), keys.as_mut().and_then(Iterator::next), &shared) {
                (Self::Null, _, Some(shared)) => shared.clone(),
                (Self::Null, Some(key), _) => self.example_of_member(&key.as_str().into()),
                (Self::Null, None, _) => self.example_of_member(&index.into()),
                _ => member.clone(),
            }
        });
        members.chain(only)
    }
}

pub(super) const HIDDEN_TYPE: &str = "it mixes values whose types are not known";

/// The example of a type that is not known.
pub(super) fn of_any_type() -> Value {
    Value::Unresolved(Unresolved::unknown(HIDDEN_TYPE))
}
