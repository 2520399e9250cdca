//! A scanned file, and the blocks and arguments in it.

use std::borrow::Cow;
use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::error::SyntaxError;
use super::lexer::{Lexer, Scan};
use super::list::List;
use super::node::{Labels, Node, Nodes};
use super::{expression, json, scanner};
use crate::system::memo::Memo;
use crate::system::text::{Span, Text, lossy};

/// A file's text, with the places of its blocks and arguments. An expression is parsed when it is first needed.
#[derive(Debug)]
pub struct Document {
    pub text: Text,
    nodes: Nodes,
    format: DocumentFormat,
    /// The node of [`ItemId::FILE`].
    file: Node,
    /// A parent file that a thousand units share has each expression parsed once.
    parsed: Memo<ItemId, Result<Arc<Expression>, expression::Unparsed>>,
}

#[derive(Debug, Clone, Copy)]
enum DocumentFormat {
    Native,
    Json(json::BlockLabels),
    Data(DataFormat),
}

/// The format of a file that holds one value and no expressions: a `.tfvars.json` file, or one that is decoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Json,
    Yaml,
}

/// Names an item for as long as its document is unchanged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(usize);

impl ItemId {
    /// The whole file, as a block without a name that holds the top-level items.
    pub const FILE: Self = Self(usize::MAX);
}

impl Document {
    pub fn native(text: &Text) -> Scan<Self> {
        Self::scan(text, DocumentFormat::Native)
    }

    pub fn json(text: &Text, block_labels: json::BlockLabels) -> Scan<Self> {
        Self::scan(text, DocumentFormat::Json(block_labels))
    }

    /// It has no items. Its value is read when it is edited.
    pub fn data(text: &Text, format: DataFormat) -> Scan<Self> {
        Self::scan(text, DocumentFormat::Data(format))
    }

    /// Scans other text in this document's syntax.
    pub fn rescan(&self, text: &Text) -> Scan<Self> {
        Self::scan(text, self.format)
    }

    fn scan(text: &Text, format: DocumentFormat) -> Scan<Self> {
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..] = **text {
            return SyntaxError::Utf16.at(0);
        }
        let nodes = match format {
            DocumentFormat::Native => scanner::scan(text)?,
            DocumentFormat::Json(block_labels) => json::scan(text, block_labels)?,
            DocumentFormat::Data(_) => Nodes::default(),
        };
        let file = nodes.around_all(text.start()..text.len());
        Ok(Self { text: text.clone(), nodes, format, file, parsed: Memo::default() })
    }

    /// Frees the expressions that have been parsed. They take many times the space of their text.
    pub fn forget_expressions(&self) {
        self.parsed.clear();
    }

    pub fn is_native(&self) -> bool {
        matches!(self.format, DocumentFormat::Native)
    }

    /// Whether it is in HCL's JSON form.
    pub fn is_json(&self) -> bool {
        matches!(self.format, DocumentFormat::Json(_))
    }

    pub fn data_format(&self) -> Option<DataFormat> {
        match self.format {
            DocumentFormat::Data(format) => Some(format),
            DocumentFormat::Native | DocumentFormat::Json(_) => None,
        }
    }

    /// The number of blocks and arguments, at every depth.
    pub fn item_count(&self) -> usize {
        self.nodes.list.len()
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> + Clone {
        self.siblings(0..self.nodes.list.len())
    }

    pub fn blocks<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Item<'a>> {
        self.items().filter(move |item| item.is_block() && item.is_named(name))
    }

    pub fn argument(&self, name: &str) -> Option<Item<'_>> {
        self.items().find(|item| !item.is_block() && item.is_named(name))
    }

    pub fn item(&self, id: ItemId) -> Item<'_> {
        Item { document: self, index: id.0 }
    }

    fn siblings(&self, nodes: std::ops::Range<usize>) -> impl Iterator<Item = Item<'_>> + Clone {
        let within = move |index: usize| (index < nodes.end).then_some(index);
        std::iter::successors(within(nodes.start), move |&index| within(self.nodes.list[index].next as usize))
            .map(|index| Item { document: self, index })
    }

    /// The comments in `span` of native text.
    pub fn comments(&self, span: Span) -> impl Iterator<Item = Span> {
        Lexer::new(&self.text, span).filter(|token| token.kind.is_comment()).map(|token| token.span)
    }
}

/// A block or an argument. These are three items:
///
/// ```hcl
/// resource "aws_instance" "web" {
///   root_block_device {
///     volume_size = 25
///   }
/// }
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Item<'a> {
    pub document: &'a Document,
    index: usize,
}

impl<'a> Item<'a> {
    fn node(self) -> &'a Node {
        self.document.nodes.list.get(self.index).unwrap_or(&self.document.file)
    }

    pub fn id(self) -> ItemId {
        ItemId(self.index)
    }

    /// A key that differs from that of every item of every other document in memory.
    pub fn identity(self) -> (usize, ItemId) {
        (std::ptr::from_ref(self.document).addr(), self.id())
    }

    pub fn is_block(self) -> bool {
        self.node().is_block()
    }

    pub fn name(self) -> Cow<'a, str> {
        self.word(self.node().name.span())
    }

    #[inline]
    pub fn is_named(self, name: &str) -> bool {
        let span = self.node().name.span();
        if self.document.is_json() {
            return self.name() == name;
        }
        span.end - span.start == name.len() && &self.document.text[span] == name.as_bytes()
    }

    pub fn label_count(self) -> usize {
        self.labels().count.into()
    }

    pub fn label(self, index: usize) -> Option<Cow<'a, str>> {
        self.labels().kept().get(index).map(|label| self.word(label.span()))
    }

    fn labels(self) -> Labels {
        self.document.nodes.labels_of(self.node())
    }

    fn word(self, span: Span) -> Cow<'a, str> {
        match &self.document.text[span] {
            quoted @ [b'"', inner @ .., b'"'] if inner.contains(&b'\\') => {
                serde_json::from_slice(quoted).map_or_else(|_| String::from_utf8_lossy(inner), Cow::Owned)
            }
            [b'"', inner @ .., b'"'] | inner => lossy(inner),
        }
    }

    /// What a report underlines: the name and labels, or in JSON the innermost of them.
    pub fn header(self) -> Span {
        let name = self.node().name;
        let last = self.labels().kept().last().unwrap_or(&name).span();
        if self.document.is_json() { last } else { name.span().start..last.end }
    }

    /// An argument's value, or a block's braces and what they hold.
    pub fn body(self) -> Span {
        self.node().body.span()
    }

    pub fn span(self) -> Span {
        self.header().start..self.body().end
    }

    pub fn body_bytes(self) -> &'a [u8] {
        &self.document.text[self.body()]
    }

    pub fn children(self) -> impl Iterator<Item = Item<'a>> + Clone {
        // After `ItemId::FILE` comes the first node.
        self.document.siblings(self.index.wrapping_add(1)..self.node().next as usize)
    }

    pub fn argument(self, name: &str) -> Option<Item<'a>> {
        self.children().find(|item| !item.is_block() && item.is_named(name))
    }

    pub fn blocks(self, name: &str) -> impl Iterator<Item = Item<'a>> {
        self.children().filter(move |item| item.is_block() && item.is_named(name))
    }

    /// An argument's value.
    pub fn expression(self) -> Result<Arc<Expression>, expression::Unparsed> {
        let parse = if self.document.is_json() { expression::parse_json } else { expression::parse };
        self.document.parsed.get(self.id(), || parse(self.body_bytes()).map(Arc::new))
    }

    /// An argument's value, if it is a plain string.
    pub fn string(self) -> Option<String> {
        expression::plain_string(self.body_bytes())
            .map(str::to_owned)
            .or_else(|| expression::string(&*self.expression().ok()?))
    }

    /// An argument's value, if it is a list written out in brackets.
    pub fn list(self) -> Option<List> {
        let read = if self.document.is_json() { List::json } else { List::native };
        read(&self.document.text, self.body())
    }
}
