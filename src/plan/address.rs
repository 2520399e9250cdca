//! Addresses in a plan. Their instance keys may hold dots, brackets and quotes.

use crate::syntax::{Kind, Lexer};

/// `module.a["x.y"].module.b[0]` becomes `module.a.module.b`.
pub(super) fn without_keys(address: &str) -> String {
    let (mut plain, mut in_key) = (String::new(), false);
    for token in Lexer::new(address.as_bytes(), 0..address.len()) {
        match token.kind {
            Kind::Open(_) => in_key = true,
            Kind::Close(_) => in_key = false,
            _ if in_key => {}
            _ => plain.push_str(address.get(token.span).unwrap_or_default()),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_are_dropped_whatever_they_hold() {
        assert_eq!(super::without_keys(r#"module.a-1["x.y]\"$${z"].module.b[0]"#), "module.a-1.module.b");
    }
}
