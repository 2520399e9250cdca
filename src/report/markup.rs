//! Users' text in Markdown, where it must stay text.

use super::view::printable;

pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    let text = printable(text);
    for (at, character) in text.char_indices() {
        let is_in_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        match character {
            '_' if is_in_word() => escaped.push('_'),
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
        .map(|(index, part)| {
            if index % 2 == 1 && !part.is_empty() {
                code(part)
            } else {
                with_names_as_code(part, (index > 0, index + 1 < parts.len()))
            }
        })
        .collect()
}

/// Sets flags, addresses, attributes and places as code. Two code spans must not touch, so `is_beside_code` says
/// whether one ends where the text starts, and whether one starts where it ends.
fn with_names_as_code(text: &str, is_beside_code: (bool, bool)) -> String {
    let words: Vec<_> = text.split(' ').collect();
    let word = |(index, word): (usize, &&str)| {
        let inner = word.trim_start_matches('(');
        let name = inner.trim_end_matches(['.', ',', ':', ';', ')']);
        let is_place =
            name.rsplit_once(':').is_some_and(|(file, line)| file.contains('.') && line.parse::<usize>().is_ok());
        let is_name = is_place || name.starts_with("--") || name.contains('_') || name.contains("[\"");
        if !is_name || index == 0 && is_beside_code.0 || index + 1 == words.len() && is_beside_code.1 {
            return escaped(word);
        }
        [&word[..word.len() - inner.len()], &code(name), &inner[name.len()..]].concat()
    };
    words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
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
        assert_eq!(
            prose("run `a b`_c on (d_e) at f.tf:1 with --diff."),
            r"run `a b`\_c on (`d_e`) at `f.tf:1` with `--diff`."
        );
    }
}
