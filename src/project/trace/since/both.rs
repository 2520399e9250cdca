//! Something as it was at the baseline, and as it is now.

#[derive(Debug, Clone, Copy)]
pub(super) struct Both<T> {
    pub old: T,
    pub new: T,
}

impl<T> Both<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Both<U> {
        Both { old: convert(self.old), new: convert(self.new) }
    }

    pub fn zip<U>(self, other: Both<U>) -> Both<(T, U)> {
        Both { old: (self.old, other.old), new: (self.new, other.new) }
    }

    pub fn as_ref(&self) -> Both<&T> {
        Both { old: &self.old, new: &self.new }
    }

    pub fn differ(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl<T> Both<Option<T>> {
    pub fn transpose(self) -> Option<Both<T>> {
        Some(Both { old: self.old?, new: self.new? })
    }
}
