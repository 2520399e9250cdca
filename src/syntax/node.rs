//! The outline that both scanners produce: every block and argument, parents before children.

use super::text::Span;

#[derive(Debug, Clone, Default)]
pub(super) struct Node {
    pub name: Span,
    /// The first two labels, with their quotes. No block that matters here has more.
    pub labels: [Span; 2],
    pub label_count: usize,
    /// An argument's value, or a block's braces and what they hold.
    pub body: Span,
    pub is_block: bool,
    /// The index of the first node that is not inside this one.
    pub next: usize,
}

impl Node {
    pub fn push_label(&mut self, label: Span) {
        if let Some(slot) = self.labels.get_mut(self.label_count) {
            *slot = label;
        }
        self.label_count += 1;
    }
}
