//! Names in which `*` stands for any text.

use wildmatch::WildMatchPattern;

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Wildcard {
    text: String,
    form: WildcardKind,
}

/// Most patterns are a name or have one star, and every resource meets them.
#[derive(Debug, Clone, PartialEq)]
enum WildcardKind {
    Exact,
    /// With the position of its one star.
    Ends(usize),
    General(WildMatchPattern<'*', '\0'>),
}

impl Wildcard {
    pub fn new(text: &str) -> Self {
        let form = match text.find('*') {
            None => WildcardKind::Exact,
            Some(star) if !text[star + 1..].contains('*') => WildcardKind::Ends(star),
            Some(_) => WildcardKind::General(WildMatchPattern::new(text)),
        };
        Self { text: text.to_owned(), form }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.form, WildcardKind::Exact)
    }

    #[inline]
    pub fn matches(&self, name: &str) -> bool {
        match &self.form {
            WildcardKind::Exact => self.text == name,
            WildcardKind::Ends(star) => {
                name.strip_prefix(&self.text[..*star]).is_some_and(|rest| rest.ends_with(&self.text[star + 1..]))
            }
            WildcardKind::General(pattern) => pattern.matches(name),
        }
    }
}

impl From<String> for Wildcard {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

pub fn any_matches(wildcards: &[Wildcard], name: &str) -> bool {
    wildcards.iter().any(|wildcard| wildcard.matches(name))
}
