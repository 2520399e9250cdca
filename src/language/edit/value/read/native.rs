//! Reads native syntax from its tokens. Of an expression it understands only the literals and the brackets.

use foldhash::HashMap;
use serde_json::{Number, Value};

use crate::language::edit::argument::NestedBlock;
use crate::language::edit::value::heredoc;
use crate::language::edit::value::node::{MemberKey, NodeKind, Notation, ValueNode, Wrapper, as_string};
use crate::language::syntax::{Document, Heredoc, Item, Kind, Lexer, Token, expression};
use crate::system::text::{Span, Text};

pub fn read(document: &Document) -> ValueNode {
    body(document.items(), document.text.start()..document.text.len())
}

pub fn expression(text: &Text, span: Span) -> ValueNode {
    ExpressionReader::read(text, span)
}

fn body<'a>(items: impl Iterator<Item = Item<'a>>, span: Span) -> ValueNode {
    let mut counts = HashMap::<String, usize>::default();
    let member = |item: Item<'a>| {
        let name = item.name().into_owned();
        if !item.is_block() {
            let value = ExpressionReader::read(&item.document.text, item.body());
            return value.with_key(item.header(), Some(MemberKey::Name(name)));
        }
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        body(item.children(), item.body())
            .with_key(item.header(), Some(MemberKey::Block(NestedBlock::new(name, *count - 1))))
    };
    node(NodeKind::Body, span, items.map(member).collect())
}

fn node(kind: NodeKind, span: Span, children: Vec<ValueNode>) -> ValueNode {
    ValueNode::new(kind, Notation::Native, span, children)
}

/// What ends an expression, apart from a closing bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EndsAt {
    BracketOnly,
    Comma,
    CommaOrLineBreak,
    /// The `=` or `:` after an object's key.
    Assignment,
}

/// The text has been scanned, so its brackets match and their depth is within the limit.
struct ExpressionReader<'a> {
    text: &'a Text,
    tokens: Vec<Token>,
    next: usize,
}

impl<'a> ExpressionReader<'a> {
    fn read(text: &'a Text, span: Span) -> ValueNode {
        let tokens = Lexer::new(text, span.clone()).filter(|token| !token.kind.is_comment()).collect();
        let read = Self { text, tokens, next: 0 }.expression(EndsAt::BracketOnly);
        read.unwrap_or_else(|| node(NodeKind::Computed(Vec::new()), span, Vec::new()))
    }

    fn peek(&self) -> Option<Token> {
        self.tokens.get(self.next).cloned()
    }

    fn take(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<Token> {
        let token = self.peek().filter(|token| wanted(token.kind))?;
        self.next += 1;
        Some(token)
    }

    fn skip_line_breaks(&mut self) {
        while self.take(|kind| kind == Kind::Newline).is_some() {}
    }

    fn expression(&mut self, end: EndsAt) -> Option<ValueNode> {
        let (mut terms, mut follows_value) = (Vec::new(), false);
        while let Some(token) = self.peek() {
            let is_end = match token.kind {
                Kind::Close(_) => true,
                Kind::Comma => end != EndsAt::BracketOnly,
                Kind::Newline => end == EndsAt::CommaOrLineBreak,
                kind => end == EndsAt::Assignment && (kind == Kind::Equals || self.text[token.span.clone()] == *b":"),
            };
            if is_end {
                break;
            }
            self.next += 1;
            if token.kind != Kind::Newline {
                let is_value = token.kind != Kind::Operator;
                let term = self.term(token, follows_value);
                follows_value = is_value || term.scalar().is_some();
                terms.push(term);
            }
        }
        let span = terms.first()?.span.start..terms.last()?.span.end;
        if let [function, arguments] = &mut terms[..]
            && arguments.kind == NodeKind::Wrapper(Wrapper::Parentheses)
            && let Some(wrapper) = wrapper(&self.text[function.span.clone()])
        {
            return Some(node(NodeKind::Wrapper(wrapper), span, std::mem::take(&mut arguments.children)));
        }
        if terms.len() == 1 { terms.pop() } else { Some(node(NodeKind::Computed(Vec::new()), span, terms)) }
    }

    fn term(&mut self, token: Token, follows_value: bool) -> ValueNode {
        let bytes = &self.text[token.span.clone()];
        let scalar = |value| node(NodeKind::Scalar(value), token.span.clone(), Vec::new());
        match (token.kind, bytes) {
            (Kind::Open(bracket), _) => self.group(bracket, token.span.start),
            (Kind::Quoted | Kind::Heredoc, _) => self.string(token.span),
            (_, b"null") => scalar(Value::Null),
            (_, b"true" | b"false") => scalar(Value::Bool(bytes == b"true")),
            (_, [first, ..])
                if (first.is_ascii_digit() || *first == b'-' && !follows_value)
                    && let Some(number) = self.number(token.span.start) =>
            {
                number
            }
            _ => node(NodeKind::Computed(bytes.to_vec()), token.span, Vec::new()),
        }
    }

    /// A number such as `-2.5e+3` is several tokens, of which the first has been taken.
    fn number(&mut self, start: usize) -> Option<ValueNode> {
        let after_digits = |from: usize| {
            let count = self.text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (count > 0).then_some(from + count)
        };
        let mut end = after_digits(start + usize::from(self.text[start] == b'-'))?;
        if self.text[end..].starts_with(b".") {
            end = after_digits(end + 1).unwrap_or(end);
        }
        if let [b'e' | b'E', sign, ..] = self.text[end..] {
            end = after_digits(end + 1 + usize::from(matches!(sign, b'+' | b'-'))).unwrap_or(end);
        }
        let written = self.text.str(start..end);
        let number = written.parse().ok().or_else(|| Number::from_f64(written.parse().ok()?))?;
        let more = self.tokens[self.next..].iter().take_while(|token| token.span.start < end).count();
        if self.tokens[self.next + more - 1].span.end != end {
            return None;
        }
        self.next += more;
        Some(node(NodeKind::Scalar(Value::Number(number)), start..end, Vec::new()))
    }

    fn string(&self, span: Span) -> ValueNode {
        let (mut literal_text, mut parts, mut copied) = (Vec::new(), Vec::new(), span.start);
        for interpolation in Lexer::new(self.text, span.clone()).interpolations() {
            literal_text.extend_from_slice(&self.text[copied..interpolation.start]);
            copied = interpolation.end;
            parts.push(Self::read(self.text, interpolation));
        }
        if parts.is_empty()
            && let Some(string) = self.plain_text(span.clone())
        {
            return node(NodeKind::Scalar(Value::String(string)), span, parts);
        }
        literal_text.extend_from_slice(&self.text[copied..span.end]);
        node(NodeKind::Computed(literal_text), span, parts)
    }

    fn plain_text(&self, span: Span) -> Option<String> {
        match Heredoc::of(self.text, span.clone()) {
            Some(parts) => heredoc::text_of(self.text, &parts),
            None => expression::string(&expression::parse(&self.text[span]).ok()?),
        }
    }

    fn group(&mut self, bracket: u8, start: usize) -> ValueNode {
        self.skip_line_breaks();
        let is_for = bracket != b'(' && self.peek().is_some_and(|token| self.text[token.span] == *b"for");
        let mut children = Vec::new();
        while self.peek().is_some_and(|token| !matches!(token.kind, Kind::Close(_))) {
            let child = match bracket {
                _ if is_for => self.expression(EndsAt::BracketOnly),
                b'{' => self.member(),
                _ => self.expression(EndsAt::Comma),
            };
            self.skip_line_breaks();
            let comma = self.take(|kind| kind == Kind::Comma).map(|comma| comma.span.start);
            if let Some(mut child) = child {
                child.comma = comma;
                children.push(child);
            }
            self.skip_line_breaks();
        }
        let end = self.take(|_| true).map_or(start + 1, |close| close.span.end);
        let kind = match bracket {
            b'[' if !is_for => NodeKind::List,
            b'{' if !is_for => NodeKind::Map,
            b'(' if children.len() == 1 => NodeKind::Wrapper(Wrapper::Parentheses),
            _ => NodeKind::Computed(vec![bracket]),
        };
        node(kind, start..end, children)
    }

    fn member(&mut self) -> Option<ValueNode> {
        let key = self.expression(EndsAt::Assignment);
        self.take(|kind| matches!(kind, Kind::Equals | Kind::Operator));
        let (value, key) = (self.expression(EndsAt::CommaOrLineBreak)?, key?);
        let name = match &key.kind {
            NodeKind::Scalar(Value::Null) => Some("null".to_owned()),
            NodeKind::Scalar(scalar) => as_string(scalar),
            NodeKind::Computed(word) if key.children.is_empty() => String::from_utf8(word.clone()).ok(),
            _ => None,
        };
        Some(value.with_key(key.span, name.map(MemberKey::Name)))
    }
}

fn wrapper(function: &[u8]) -> Option<Wrapper> {
    match function {
        b"jsonencode" => Some(Wrapper::JsonEncode),
        b"yamlencode" => Some(Wrapper::YamlEncode),
        b"tobool" | b"tolist" | b"tomap" | b"tonumber" | b"toset" | b"tostring" => Some(Wrapper::Conversion),
        _ => None,
    }
}
