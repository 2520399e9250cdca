//! Outlines native HCL.
//!
//! It is as strict about line breaks as Terraform, so the editor can rely on three shapes of block:
//! empty, one argument on the brace's line, or a closing brace on a line without items.

use super::error::SyntaxError;
use super::lexer::{Kind, Lexer, Scan, Token};
use super::node::{Labels, Nodes};
use crate::system::text::{Span, Text};

pub(super) fn scan(text: &Text) -> Scan<Nodes> {
    let first_break = memchr::memchr2(b'\r', b'\n', text).filter(|&at| text[at] == b'\r');
    if let Some(at) = first_break.filter(|&at| at + 1 < text.len() && !text[at..].contains(&b'\n')) {
        return SyntaxError::BareCarriageReturn.at(at);
    }
    Nodes::gathered(|nodes| {
        let last = items(&mut Lexer::new(text, text.start()..text.len()), nodes)?;
        match last.kind {
            Kind::End => Ok(()),
            _ => SyntaxError::Expected("an argument or a block").at(last.span.start),
        }
    })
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
fn items(lexer: &mut Lexer, nodes: &mut Nodes) -> Scan<Token> {
    loop {
        lexer.skip_empty_lines();
        if let Some(name) = lexer.argument_name() {
            ends_item(&argument(lexer, nodes, name)?)?;
            continue;
        }
        let token = significant(lexer)?;
        match token.kind {
            Kind::Newline => {}
            Kind::Word => ends_item(&item(lexer, nodes, token.span)?)?,
            _ => return Ok(token),
        }
    }
}

#[inline(always)]
fn ends_item(token: &Token) -> Scan<()> {
    match token.kind {
        Kind::Newline | Kind::End => Ok(()),
        _ => SyntaxError::Expected("a line break").at(token.span.start),
    }
}

/// Reads the item that `name` begins, and returns the token after it.
fn item(lexer: &mut Lexer, nodes: &mut Nodes, name: Span) -> Scan<Token> {
    let mut token = significant(lexer)?;
    if token.kind == Kind::Equals {
        return argument(lexer, nodes, name);
    }
    let mut labels = Labels::default();
    while matches!(token.kind, Kind::Word | Kind::Quoted) {
        labels.push(token.span);
        token = significant(lexer)?;
    }
    if token.kind != Kind::Open(b'{') {
        return SyntaxError::Expected("`=` or `{`").at(token.span.start);
    }
    let (index, open) = (nodes.open_block(name, labels), token.span.start);
    let close = lexer.nested(open, |lexer| block_body(lexer, nodes))?;
    match close.kind {
        Kind::Close(b'}') => {}
        Kind::End => return SyntaxError::Unclosed("block").at(open),
        _ => return SyntaxError::Expected("an argument, a block or `}`").at(close.span.start),
    }
    nodes.close_block(index, open..close.span.end);
    significant(lexer)
}

fn block_body(lexer: &mut Lexer, nodes: &mut Nodes) -> Scan<Token> {
    let first = significant(lexer)?;
    match first.kind {
        Kind::Newline => items(lexer, nodes),
        Kind::Word if significant(lexer)?.kind == Kind::Equals => argument(lexer, nodes, first.span),
        Kind::Word => SyntaxError::Expected("a line break before a nested block").at(first.span.start),
        _ => Ok(first),
    }
}

fn argument(lexer: &mut Lexer, nodes: &mut Nodes, name: Span) -> Scan<Token> {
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
    nodes.push_argument(name, body);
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
            assert_eq!(scan(&Text::new(source)).unwrap().list.len(), 2, "{blank:?}");
        }
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| Text::new(format!("a = {}{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(scan(&nested(256)).is_ok());
        assert_eq!(scan(&nested(257)).unwrap_err().value, SyntaxError::TooDeep);
    }
}
