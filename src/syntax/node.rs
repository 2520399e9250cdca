//! The outline that both scanners produce: every block and argument, parents before children.
//!
//! A run keeps the outline of every file in the project, so offsets take 32 bits.

use super::text::Span;

/// A span in a text that is within the limit on a file's size.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Extent(u32, u32);

#[derive(Debug, Clone, Default)]
pub(super) struct Node {
    pub name: Extent,
    /// The first two labels, with their quotes. No block that matters here has more.
    pub labels: [Extent; 2],
    pub label_count: u8,
    /// An argument's value, or a block's braces and what they hold.
    pub body: Extent,
    pub is_block: bool,
    /// The index of the first node that is not inside this one.
    pub next: u32,
}

impl From<Span> for Extent {
    fn from(span: Span) -> Self {
        Self(span.start as u32, span.end as u32)
    }
}

impl Extent {
    #[inline]
    pub fn span(self) -> Span {
        self.0 as usize..self.1 as usize
    }
}

impl Node {
    pub fn push_label(&mut self, label: Span) {
        if let Some(slot) = self.labels.get_mut(usize::from(self.label_count)) {
            *slot = label.into();
        }
        self.label_count = self.label_count.saturating_add(1);
    }
}
