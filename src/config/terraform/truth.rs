//! Three-valued logic, for questions that the configuration may leave open.

use std::ops::Not;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Undecided,
    True,
}

impl Truth {
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::False { self } else { self.min(other()) }
    }

    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::True { self } else { self.max(other()) }
    }

    pub fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        truths.into_iter().max().unwrap_or(Self::False)
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Undecided => self,
            Self::True => Self::False,
        }
    }
}

impl From<bool> for Truth {
    fn from(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }
}

impl From<Option<bool>> for Truth {
    fn from(value: Option<bool>) -> Self {
        value.map_or(Self::Undecided, Self::from)
    }
}
