//! The outline that both scanners produce: every block and argument, parents before children.
//!
//! A run keeps the outline of every file in the project, so offsets take 32 bits.

use std::cell::Cell;
use std::num::NonZeroU32;

use crate::system::text::Span;

/// A thread keeps the room for so many nodes from one file to the next.
const MOST_KEPT: usize = 1 << 14;

/// A span in a text that is within the limit on a file's size.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Extent(u32, u32);

#[derive(Debug, Default, Clone)]
pub(super) struct Nodes {
    pub list: Vec<Node>,
    /// The labels are kept apart from the nodes, because most nodes are arguments and have none.
    labels: Vec<Labels>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub name: Extent,
    /// An argument's value, or a block's braces and what they hold.
    pub body: Extent,
    /// The index of the first node that is not inside this one.
    pub next: u32,
    /// For a block, the position of its labels, counted from 1.
    labels: Option<NonZeroU32>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Labels {
    /// Each includes its quotes. No block that tfsteady reads has more than two labels.
    first_two: [Extent; 2],
    pub count: u8,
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

impl Nodes {
    /// Those that `scan` adds, in no more room than they need. Lists that grew one by one would leave as much again unused.
    pub fn gathered<E>(scan: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<Self, E> {
        thread_local!(static ROOM: Cell<Nodes> = Cell::default());
        let mut room = ROOM.take();
        let nodes = scan(&mut room).map(|()| room.clone());
        if room.list.capacity() <= MOST_KEPT {
            room.list.clear();
            room.labels.clear();
            ROOM.set(room);
        }
        nodes
    }

    #[inline]
    pub fn push_argument(&mut self, name: Span, body: Span) {
        let next = self.list.len() as u32 + 1;
        self.list.push(Node { name: name.into(), body: body.into(), next, labels: None });
    }

    /// Returns the index with which to close it, after all that it holds.
    pub fn open_block(&mut self, name: Span, labels: Labels) -> usize {
        self.labels.push(labels);
        let labels = NonZeroU32::new(self.labels.len() as u32);
        self.list.push(Node { name: name.into(), body: Extent::default(), next: 0, labels });
        self.list.len() - 1
    }

    pub fn close_block(&mut self, index: usize, body: Span) {
        self.list[index].next = self.list.len() as u32;
        self.list[index].body = body.into();
    }

    /// A node that holds all the others.
    pub fn around_all(&self, body: Span) -> Node {
        Node { name: (body.start..body.start).into(), body: body.into(), next: self.list.len() as u32, labels: None }
    }

    pub fn labels_of(&self, node: &Node) -> Labels {
        node.labels.map(|position| self.labels[position.get() as usize - 1]).unwrap_or_default()
    }
}

impl Node {
    pub fn is_block(&self) -> bool {
        self.labels.is_some()
    }
}

impl Labels {
    pub fn push(&mut self, label: Span) {
        if let Some(slot) = self.first_two.get_mut(usize::from(self.count)) {
            *slot = label.into();
        }
        self.count = self.count.saturating_add(1);
    }

    pub fn kept(&self) -> &[Extent] {
        &self.first_two[..usize::from(self.count).min(2)]
    }
}
