//! Outlines native HCL.
//!
//! It is as strict about line breaks as Terraform, so the editor can rely on three shapes of block:
//! empty, one argument on the brace's line, or a closing brace on a line without items.

use super::error::SyntaxError;
use super::lexer::{Kind, Lexer, Scan, Token};
use super::node::Node;
use super::text::{Span, Text};

pub(super) fn scan(text: &Text) -> Scan<Vec<Node>> {
    let first_break = memchr::memchr2(b'\r', b'\n', text).filter(|&at| text[at] == b'\r');
    if let Some(at) = first_break.filter(|&at| at + 1 < text.len() && !text[at..].contains(&b'\n')) {
        return SyntaxError::BareCarriageReturn.at(at);
    }
    let mut nodes = Vec::with_capacity(text.len() / 16);
    let mut lexer = Lexer::new(text, text.start()..text.len());
    let last = items(&mut lexer, &mut nodes)?;
    match last.kind {
        Kind::End => {
            nodes.shrink_to_fit();
            Ok(nodes)
        }
        _ => SyntaxError::Expected("an argument or a block").at(last.span.start),
    }
}

#[inline(always)]
fn significant(lexer: &mut Lexer) -> Scan<Token> {
    loop {
        let token = lexer.token()?;
        if !token.kind.is_comment() {
            return Ok(token);
        }
    }
}

/// Reads one item a line, and returns the first token that begins none.
fn items(lexer: &mut Lexer, nodes: &mut Vec<Node>) -> Scan<Token> {
    loop {
        let token = significant(lexer)?;
        match token.kind {
            Kind::Newline => {}
            Kind::Word => {
                let after = item(lexer, nodes, token.span)?;
                if !matches!(after.kind, Kind::Newline | Kind::End) {
                    return SyntaxError::Expected("a line break").at(after.span.start);
                }
            }
            _ => return Ok(token),
        }
    }
}

/// Reads the item that `name` begins, and returns the token after it.
fn item(lexer: &mut Lexer, nodes: &mut Vec<Node>, name: Span) -> Scan<Token> {
    let mut token = significant(lexer)?;
    if token.kind == Kind::Equals {
        return argument(lexer, nodes, name);
    }
    let mut node = Node { name: name.into(), is_block: true, ..Node::default() };
    while matches!(token.kind, Kind::Word | Kind::Quoted) {
        node.push_label(token.span);
        token = significant(lexer)?;
    }
    if token.kind != Kind::Open(b'{') {
        return SyntaxError::Expected("`=` or `{`").at(token.span.start);
    }
    let (index, open) = (nodes.len(), token.span.start);
    nodes.push(node);
    let close = lexer.nested(open, |lexer| block_body(lexer, nodes))?;
    match close.kind {
        Kind::Close(b'}') => {}
        Kind::End => return SyntaxError::Unclosed("block").at(open),
        _ => return SyntaxError::Expected("an argument, a block or `}`").at(close.span.start),
    }
    nodes[index].body = (open..close.span.end).into();
    nodes[index].next = nodes.len() as u32;
    significant(lexer)
}

fn block_body(lexer: &mut Lexer, nodes: &mut Vec<Node>) -> Scan<Token> {
    let first = significant(lexer)?;
    match first.kind {
        Kind::Newline => items(lexer, nodes),
        Kind::Word if significant(lexer)?.kind == Kind::Equals => argument(lexer, nodes, first.span),
        Kind::Word => SyntaxError::Expected("a line break before a nested block").at(first.span.start),
        _ => Ok(first),
    }
}

fn argument(lexer: &mut Lexer, nodes: &mut Vec<Node>, name: Span) -> Scan<Token> {
    let mut token = significant(lexer)?;
    let mut body = token.span.start..token.span.start;
    loop {
        body.end = match token.kind {
            Kind::Newline | Kind::End | Kind::Close(_) | Kind::Equals | Kind::Comma => break,
            Kind::Open(bracket) => lexer.skip_group(bracket, token.span.start)?,
            Kind::Word => lexer.skip_plain(),
            _ => token.span.end,
        };
        token = significant(lexer)?;
    }
    if body.is_empty() {
        return SyntaxError::Expected("a value").at(token.span.start);
    }
    nodes.push(Node { name: name.into(), body: body.into(), next: nodes.len() as u32 + 1, ..Node::default() });
    Ok(token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_point_at_their_cause() {
        let cases = [
            ("a {\n  b = 1\n", SyntaxError::Unclosed("block"), 1),
            ("a {\n  b = \"x\n}\n", SyntaxError::Unclosed("string"), 2),
            ("a = 1\nb = <<EOT\nEOTX\n", SyntaxError::Unclosed("heredoc"), 2),
            ("a = 1\n/*/", SyntaxError::Unclosed("comment"), 2),
            ("a = [\n  (1\n]\n", SyntaxError::Unclosed("`(`"), 2),
            ("a = [\n<<<<<<< HEAD\n]\n", SyntaxError::Conflict, 2),
            ("a = 1 b = 2\n", SyntaxError::Expected("a line break"), 1),
            ("a {\n  b = 1 }\n", SyntaxError::Expected("a line break"), 2),
            ("a { b {} }\n", SyntaxError::Expected("a line break before a nested block"), 1),
            ("a {\r  b = 1\r}\r", SyntaxError::BareCarriageReturn, 1),
            ("\na =\n", SyntaxError::Expected("a value"), 2),
            ("a {}\n}\n", SyntaxError::Expected("an argument or a block"), 2),
        ];
        for (source, expected, line) in cases {
            let text = Text::new(source);
            let error = scan(&text).unwrap_err();
            assert_eq!((text.locate(&error.span).line, error.value), (line, expected), "{source}");
        }
    }

    #[test]
    fn any_white_space_may_surround_a_closing_marker() {
        for blank in ["\u{a0}", "\u{3000}\t", "\u{b}", "\u{85}", " \u{2003} "] {
            let source = format!("a = <<EOT\nx\n{blank}EOT{blank}\r\nb = <<EOT\ny\nEOT\n");
            assert_eq!(scan(&Text::new(source)).unwrap().len(), 2, "{blank:?}");
        }
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| Text::new(format!("a = {}{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(scan(&nested(256)).is_ok());
        assert_eq!(scan(&nested(257)).unwrap_err().value, SyntaxError::TooDeep);
    }
}
