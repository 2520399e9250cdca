//! Names in which `*` stands for any text.

use wildmatch::WildMatchPattern;

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Wildcard {
    text: String,
    form: Form,
}

/// Most patterns are a name or have one star, and every resource meets them.
#[derive(Debug, Clone, PartialEq)]
enum Form {
    Exact,
    /// With the position of its one star.
    Ends(usize),
    General(WildMatchPattern<'*', '\0'>),
}

impl Wildcard {
    pub fn new(text: &str) -> Self {
        let form = match text.find('*') {
            None => Form::Exact,
            Some(star) if !text[star + 1..].contains('*') => Form::Ends(star),
            Some(_) => Form::General(WildMatchPattern::new(text)),
        };
        Self { text: text.to_owned(), form }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.form, Form::Exact)
    }

    #[inline]
    pub fn matches(&self, name: &str) -> bool {
        match &self.form {
            Form::Exact => self.text == name,
            Form::Ends(star) => {
                name.strip_prefix(&self.text[..*star]).is_some_and(|rest| rest.ends_with(&self.text[star + 1..]))
            }
            Form::General(pattern) => pattern.matches(name),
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
