//! Hands single expressions to `hcl-edit`, keeping from it the shapes that it gets wrong or takes
//! unbounded time over, and writes text back as HCL.

use std::borrow::Cow;
use std::str::Utf8Chunk;

use hcl_edit::expr::{Expression, ObjectKey, Traversal, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Element, HeredocTemplate, StringTemplate, Template};
use hcl_edit::{Decorated, Ident};
use thiserror::Error;

use super::lexer::{Heredoc, Lexer};
use crate::system::limits;

/// The parser recurses once for each operator in a chain.
const MOST_OPERATORS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum Unparsed {
    #[error("the expression is too long to evaluate")]
    TooLong,
    #[error("the expression holds a heredoc that cannot be evaluated")]
    Heredoc,
    #[error("{0}")]
    Invalid(String),
}

impl From<hcl_edit::parser::Error> for Unparsed {
    fn from(error: hcl_edit::parser::Error) -> Self {
        Self::Invalid(error.message().to_owned())
    }
}

pub fn parse(bytes: &[u8]) -> Result<Expression, Unparsed> {
    if let Some(text) = plain_string(bytes) {
        return Ok(text.into());
    }
    if let Some(reference) = plain_reference(bytes) {
        return Ok(reference);
    }
    if let Some(heredoc) = Heredoc::of(bytes, 0..bytes.len()) {
        let mut parsed = HeredocTemplate::new(Ident::new("EOT"), parse_template(&bytes[heredoc.body])?);
        if heredoc.strips_indent {
            parsed.dedent();
        }
        return Ok(parsed.into());
    }
    check_parsable(bytes, bytes)?;
    Ok(hcl_edit::parser::parse_expr(&with_same_offsets(bytes))?)
}

/// Terraform accepts Latin-1 in comments. Each such byte becomes one `?`, so that the parser's spans fit `bytes`.
fn with_same_offsets(bytes: &[u8]) -> Cow<'_, str> {
    let chunk = |chunk: Utf8Chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(chunk).collect(), Cow::Borrowed)
}

/// A quoted string with no escape or interpolation. Most are, and they need no parser.
pub(super) fn plain_string(bytes: &[u8]) -> Option<&str> {
    let inner = bytes.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    str::from_utf8(inner).ok().filter(|_| memchr::memchr3(b'"', b'\\', b'{', inner).is_none())
}

/// Names with dots between them, such as `var.size`. After strings, most values are that.
fn plain_reference(bytes: &[u8]) -> Option<Expression> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    if bytes.len() > limits::EXPRESSION_BYTES || !bytes.iter().all(is_plain) {
        return None;
    }
    let mut names = str::from_utf8(bytes).ok()?.split('.').map(|name| Ident::try_new(name).ok());
    let root = names.next()??;
    if ["true", "false", "null"].contains(&root.as_str()) {
        return None;
    }
    let steps = names.map(|name| Some(Decorated::new(TraversalOperator::GetAttr(Decorated::new(name?)))));
    let steps: Vec<_> = steps.collect::<Option<_>>()?;
    Some(if steps.is_empty() { root.into() } else { Traversal::new(root, steps).into() })
}

pub fn parse_template(bytes: &[u8]) -> Result<Template, Unparsed> {
    // Text that interpolates nothing needs no parser, so it has no limit. Our own overrides are such text.
    if bytes.len() > limits::EXPRESSION_BYTES
        && let Some(text) = unescape_template(&String::from_utf8_lossy(bytes))
    {
        return Ok([Element::from(text)].into_iter().collect());
    }
    check_parsable(bytes, &[b"<<tfsteady-screen\n.", bytes, b"\ntfsteady-screen"].concat())?;
    Ok(hcl_edit::parser::parse_template(&String::from_utf8_lossy(bytes))?)
}

/// Refuses text that `hcl-edit` would misread or take too long over.
/// `lexable` is `bytes` in a form that the lexer reads as an expression.
fn check_parsable(bytes: &[u8], lexable: &[u8]) -> Result<(), Unparsed> {
    if bytes.len() > limits::EXPRESSION_BYTES {
        return Err(Unparsed::TooLong);
    }
    let mut lexer = Lexer::new(lexable, 0..lexable.len());
    lexer.operators = Some(0);
    lexer.by_ref().count();
    match (lexer.saw_misread_heredoc, lexer.operators > Some(MOST_OPERATORS)) {
        (true, _) => Err(Unparsed::Heredoc),
        (_, true) => Err(Unparsed::TooLong),
        _ => Ok(()),
    }
}

/// The expression that a value of HCL's JSON form stands for.
pub(super) fn parse_json(bytes: &[u8]) -> Result<Expression, Unparsed> {
    if bytes.len() > limits::EXPRESSION_BYTES {
        return Err(Unparsed::TooLong);
    }
    from_json(serde_json::from_slice(bytes).map_err(|error| Unparsed::Invalid(error.to_string()))?)
}

fn from_json(value: serde_json::Value) -> Result<Expression, Unparsed> {
    use serde_json::Value;
    Ok(match value {
        Value::String(text) => {
            let template = parse_template(text.as_bytes())?;
            match template.as_single_element() {
                Some(Element::Interpolation(only)) => only.expr.clone(),
                _ => template.into_iter().collect::<StringTemplate>().into(),
            }
        }
        Value::Array(elements) => Expression::Array(elements.into_iter().map(from_json).collect::<Result<_, _>>()?),
        Value::Object(members) => {
            let member = |(key, value)| Ok((ObjectKey::from(from_json(Value::String(key))?), from_json(value)?));
            Expression::Object(members.into_iter().map(member).collect::<Result<_, Unparsed>>()?)
        }
        scalar => parse(scalar.to_string().as_bytes())?,
    })
}

/// The text of a string that interpolates nothing.
pub fn string(expression: &Expression) -> Option<String> {
    let literals = |template: &Template| template.iter().map(|part| Some(part.as_literal()?.as_str())).collect();
    match expression {
        Expression::String(text) => Some(text.value().clone()),
        Expression::StringTemplate(template) => literals(template),
        Expression::HeredocTemplate(heredoc) => literals(&heredoc.template),
        _ => None,
    }
}

/// The value of a string, number, boolean or null that is written out.
pub fn scalar(expression: &Expression) -> Option<hcl::Value> {
    match expression {
        Expression::Null(_) | Expression::Bool(_) | Expression::Number(_) => {
            Some(hcl::Expression::from(expression.clone()).into())
        }
        Expression::UnaryOp(negated) if *negated.operator == UnaryOperator::Neg => {
            hcl::Number::from_f64(-negated.expr.as_number()?.as_f64()?).map(hcl::Value::Number)
        }
        _ => string(expression).map(hcl::Value::String),
    }
}

/// An object's key, unless it is computed.
pub fn key(key: &ObjectKey) -> Option<String> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str().to_owned()),
        ObjectKey::Expression(expression) => string(expression),
    }
}

/// `text` as a quoted string that means exactly `text`.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in escape_template(text).chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if character.is_control() => quoted.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// `text` as a template that interpolates nothing.
pub fn escape_template(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// `value` with each string and key as a template that interpolates nothing.
pub fn escape_templates(value: &serde_json::Value) -> serde_json::Value {
    use serde_json::Value;
    match value {
        Value::String(text) => escape_template(text).into(),
        Value::Array(elements) => elements.iter().map(escape_templates).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, each)| (escape_template(key), escape_templates(each))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// The inverse of [`escape_template`]. `None` if the template interpolates something.
pub fn unescape_template(template: &str) -> Option<String> {
    let text = template.replace("$${", "${").replace("%%{", "%{");
    (escape_template(&text) == template).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_reads_back_as_itself() {
        for text in ["plain", "${a} %{b}", "$${a} $$${b} %%{", "\"\\\n\u{1}é", "$", "a%"] {
            assert_eq!(string(&parse(quote(text).as_bytes()).unwrap()).as_deref(), Some(text));
        }
    }

    #[test]
    fn heredocs_that_the_parser_misreads() {
        assert_eq!(string(&parse(b"<<EOT\nEOT").unwrap()).unwrap(), "");
        assert_eq!(string(&parse(b"<<-EOT\n  EOT is it\n  EOT").unwrap()).unwrap(), "EOT is it\n");
        assert_eq!(parse(b"[<<A\nA\n, <<A\nx\nA\n]"), Err(Unparsed::Heredoc));
        assert_eq!(parse(b"<<B\n${<<A\nA\n}\nB"), Err(Unparsed::Heredoc));
    }

    #[test]
    fn spans_count_the_bytes_of_a_latin_1_comment() {
        let list = parse(b"[/* \xe9 */ 1]").unwrap();
        assert_eq!(hcl_edit::Span::span(list.as_array().unwrap().get(0).unwrap()), Some(9..10));
    }

    #[test]
    fn operator_chains_cannot_overflow_the_stack() {
        assert_eq!(parse(format!("1{}", " + 1".repeat(20_000)).as_bytes()), Err(Unparsed::TooLong));
    }

    #[test]
    fn the_short_way_reads_a_reference_as_the_parser_does() {
        for text in ["a", "var.size", "_a.b_1.c", "nullable.true", "null", "true.a", "a.0", "1.5", "a..b", "a.", ""] {
            assert_eq!(parse(text.as_bytes()).ok(), hcl_edit::parser::parse_expr(text).ok(), "{text}");
        }
    }
}
