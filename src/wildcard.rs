//! Names in which `*` stands for any text.

use wildmatch::WildMatchPattern;

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Wildcard {
    text: String,
    /// Absent for a plain name, which most are.
    pattern: Option<WildMatchPattern<'*', '\0'>>,
}

impl Wildcard {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), pattern: text.contains('*').then(|| WildMatchPattern::new(text)) }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_exact(&self) -> bool {
        self.pattern.is_none()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.pattern.as_ref().map_or_else(|| self.text == name, |pattern| pattern.matches(name))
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
