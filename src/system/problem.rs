//! Errors as they are reported: a typed error, tied to the place that caused it.

use std::path::{Path, PathBuf};

use miette::Diagnostic;

use super::paths::{is_stdin, relative};
use super::text::{Location, Spanned, Text};

/// An error as the user sees it: what is wrong, where, and what to do next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Problem {
    pub file: Option<PathBuf>,
    pub location: Option<Box<Location>>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(error: impl Diagnostic) -> Self {
        let help = error.help().map(|help| help.to_string());
        Self { file: None, location: None, message: error.to_string(), help }
    }

    pub fn in_file(file: &Path, error: impl Diagnostic) -> Self {
        Self { file: Some(file.to_owned()), ..Self::new(error) }
    }

    pub fn at(file: &Path, text: &Text, error: Spanned<impl Diagnostic>) -> Self {
        Self { location: Some(text.locate(&error.span).into()), ..Self::in_file(file, error.value) }
    }

    /// An error about a whole file is worded to follow the file's name.
    pub fn headline(&self, base: &Path) -> String {
        match (&self.file, &self.location) {
            (Some(file), None) if is_stdin(file) => format!("standard input {}", self.message),
            (Some(file), None) => format!("{} {}", relative(file, base), self.message),
            _ => self.message.clone(),
        }
    }

    pub fn full_message(&self, base: &Path) -> String {
        format!("{}. {}", self.headline(base), self.help.as_deref().unwrap_or_default()).trim_end().to_owned()
    }
}

/// The candidate that a misspelt word most likely stands for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    scored.filter(|(score, _)| *score > 0.84).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, nearest)| nearest)
}

/// The sentence that offers the candidate nearest to a misspelt word, or else `otherwise`.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    nearest(word, candidates).map_or_else(|| otherwise.to_owned(), |nearest| format!("Did you mean `{nearest}`?"))
}
