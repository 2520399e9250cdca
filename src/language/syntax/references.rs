//! What a block or an argument refers to, found without parsing it. Comments and the text of strings refer to nothing.

use serde_json::Value as Json;

use super::document::Item;
use super::lexer::{Kind, Lexer, Token};
use crate::system::text::{Span, lossy};

/// In JSON, the strings of these arguments are references without `${ }`.
const BARE_IN_JSON: [&str; 2] = ["depends_on", "replace_triggered_by"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reference {
    /// Two or more names with dots between them, up to the first index: `aws_vpc.main.id`.
    Names(Vec<String>),
    /// A call to the function of this name.
    Call(String),
}

impl Reference {
    /// The first two names, as in `var.region` or `aws_vpc.main`.
    pub fn start(&self) -> Option<(&str, &str)> {
        match self {
            Self::Names(names) => Some((names.first()?, names.get(1)?)),
            Self::Call(_) => None,
        }
    }
}

impl Item<'_> {
    /// All that an argument's value refers to, or anything inside a block.
    pub fn references(self) -> Vec<Reference> {
        let mut found = Vec::new();
        if !self.document.is_json() {
            in_code(&self.document.text, self.body(), &mut found);
        } else if self.is_block() {
            found.extend(self.children().flat_map(Item::references));
        } else if let Ok(value) = serde_json::from_slice(self.body_bytes())
            && !self.is_named("//")
        {
            in_json(&value, BARE_IN_JSON.iter().any(|name| self.is_named(name)), &mut found);
        }
        found
    }
}

fn in_code(text: &[u8], span: Span, found: &mut Vec<Reference>) {
    let mut tokens =
        Lexer::new(text, span).filter(|token| !token.kind.is_comment() && token.kind != Kind::Newline).peekable();
    let is_dot = |token: &Token| text[token.span.clone()] == *b".";
    // The lexer takes `1-local` for one word.
    let is_arithmetic = |each: char| each.is_ascii_digit() || each == '-';
    let name = |token: &Token| lossy(&text[token.span.clone()]).trim_start_matches(is_arithmetic).to_owned();
    let mut follows_dot = false;
    while let Some(token) = tokens.next() {
        match token.kind {
            Kind::Quoted | Kind::Heredoc => in_template(text, token.span.clone(), found),
            // What follows a dot is an attribute, as in `a[0].b.c`.
            Kind::Word if follows_dot => {}
            Kind::Word if tokens.peek().is_some_and(|next| next.kind == Kind::Open(b'(')) => {
                found.push(Reference::Call(name(&token)));
            }
            Kind::Word if tokens.peek().is_some_and(is_dot) => {
                let mut names = vec![name(&token)];
                while tokens.next_if(is_dot).is_some()
                    && let Some(next) = tokens.next_if(|next| next.kind == Kind::Word)
                {
                    names.push(name(&next));
                }
                if names.len() > 1 && !names[0].is_empty() {
                    found.push(Reference::Names(names));
                }
            }
            _ => {}
        }
        follows_dot = is_dot(&token);
    }
}

fn in_template(text: &[u8], span: Span, found: &mut Vec<Reference>) {
    for interpolation in Lexer::new(text, span).interpolations() {
        in_code(text, interpolation, found);
    }
}

fn in_json(value: &Json, is_bare: bool, found: &mut Vec<Reference>) {
    match value {
        Json::String(text) if is_bare => in_code(text.as_bytes(), 0..text.len(), found),
        Json::String(text) => in_template(text.as_bytes(), 0..text.len(), found),
        Json::Array(elements) => elements.iter().for_each(|element| in_json(element, is_bare, found)),
        Json::Object(members) => {
            for (key, member) in members.iter().filter(|(key, _)| *key != "//") {
                in_template(key.as_bytes(), 0..key.len(), found);
                in_json(member, BARE_IN_JSON.contains(&key.as_str()), found);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::Document;
    use crate::system::text::Text;

    fn spelled(document: &Document) -> String {
        let spell = |reference| match reference {
            Reference::Names(names) => names.join("."),
            Reference::Call(name) => format!("{name}()"),
        };
        document.items().flat_map(Item::references).map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_code_refers() {
        for (value, expected) in [
            ("\"é${a_b.c-d.id}\" + -local .\n x[0].y.z", "a_b.c-d.id local.x"),
            ("f /* a.b */ (1.5) # c.d()\n", "f()"),
            (r#""a.b $${c.d} %{ if e.f }${g("h.i${j.k}")}%{ endif }""#, "e.f g() j.k"),
            ("<<T\n# ${a.b} \"c.d\"\nT\n", "a.b"),
            ("1-a.b.*.id", "a.b"),
        ] {
            let text = Text::new(format!("x = ({value})\n"));
            assert_eq!(spelled(&Document::native(&text).unwrap()), expected);
        }
    }

    #[test]
    fn in_json_a_string_is_a_template() {
        let text = Text::new(r#"{"//": "${a.b}", "x": ["c.d", "${f(\"g.h\", i.j)}"], "depends_on": ["k.l"]}"#);
        assert_eq!(spelled(&Document::json(&text, |_, _| None).unwrap()), "f() i.j k.l");
    }
}
