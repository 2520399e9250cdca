//! Users' text in Markdown, where it must stay text.

use super::view::printable;

pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' => escaped.extend(['\\', character]),
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            // A backslash does not keep GitHub from notifying whoever is named.
            '@' => escaped.push_str("@&#8203;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

pub(super) fn code(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// Our own prose, in which backticks are meant.
pub(super) fn prose(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    if parts.len().is_multiple_of(2) {
        return escaped(text);
    }
    parts
        .iter()
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 && !part.is_empty() { code(part) } else { escaped(part) })
        .collect()
}

pub(super) fn code_list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| code(&item.to_string())).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_users_text_is_defused() {
        assert_eq!(escaped("<b>[x](y) @all\n# h"), "&lt;b>\\[x\\](y) @&#8203;all\u{fffd}\\# h");
        assert_eq!(code("a``b"), "``` a``b ```");
        assert_eq!(prose("run `a_b` on c_d"), "run `a_b` on c\\_d");
    }
}
