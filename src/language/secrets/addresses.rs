//! Addresses without their credentials.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::shapes::{hide_tokens, may_have_token};
use crate::system::memo::Memo;

/// Any text without its tokens, and with the users, passwords and secret parameters of its addresses taken out.
pub fn redact(text: &str) -> String {
    static PATTERNS: LazyLock<Option<[Regex; 3]>> = LazyLock::new(|| {
        Some([
            // A password may hold any character. One with a `?` is told from a port and a query by its start.
            Regex::new(r#"://([^\s/":]+:[^\s"?]+|[^\s/":@]+:\d*[^\s/"?\d][^\s"]*|[^\s/"]+)@"#).ok()?,
            // Without a scheme, as in `me:secret@github.com/org/modules`.
            Regex::new(r#"(^|::|[\s"'`=(])[\w.%-]+:[^\s/":@][^\s"@]*@([\w-]+\.[a-z])"#).ok()?,
            Regex::new(r#"([?&])([\w.-]+)=[^&\s"']*"#).ok()?,
        ])
    });
    if let Some(scheme) = cut_in_its_password(text) {
        return format!("{scheme}://redacted");
    }
    if !text.contains(['@', '?']) && !may_have_token(text) {
        return text.to_owned();
    }
    // These patterns are slow, and thousands of units have a few sources between them.
    static KNOWN: LazyLock<Memo<String, String>> = LazyLock::new(Memo::default);
    KNOWN.get(text.to_owned(), || {
        let text = hide_tokens(text);
        if !text.contains(['@', '?']) {
            return text.into_owned();
        }
        let Some([user, login, parameter]) = &*PATTERNS else { return String::new() };
        let text = user.replace_all(&text, |found: &Captures| if &found[1] == "git" { "://git@" } else { "://" });
        let text = login.replace_all(&text, "$1$2");
        let hide = |found: &Captures| match &found[2] {
            "ref" | "version" | "depth" | "archive" | "checksum" => found[0].to_owned(),
            name => format!("{}{name}=redacted", &found[1]),
        };
        parameter.replace_all(&text, hide).into_owned()
    })
}

/// The scheme of `https://me:sec`, which is what is left when a source is taken apart at a `?` or `//` in its password.
fn cut_in_its_password(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once("://")?;
    let (host, port) = rest.split('/').next()?.split_once(':')?;
    let is_port = port.bytes().all(|byte| byte.is_ascii_digit());
    (!is_port && !host.starts_with('[') && !text.contains(['@', '?', ' '])).then_some(scheme)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_taken_out() {
        for (text, shown) in [
            ("git::https://me:p@s/s@h/r.git//m?ref=v1&sshkey=abc", "git::https://h/r.git//m?ref=v1&sshkey=redacted"),
            ("cannot get 'https://token@h/r': 403", "cannot get 'https://h/r': 403"),
            ("https://me:p?s@h/r", "https://h/r"),
            ("https://me:p", "https://redacted"),
            ("git::me:pass@example.com:org/r.git", "git::example.com:org/r.git"),
        ] {
            assert_eq!(redact(text), shown);
        }
        for text in [
            "git::ssh://git@h/r?ref=a@1.0.0",
            "git::git@example.com:org/r.git?ref=a@b.c",
            "https://h:8443/r?ref=a@1.0.0",
            "app:1.2@sha256:0a1b",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
