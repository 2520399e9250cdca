//! The comment that says why an entry is there, and how to recognise it again.

/// One line of text that ends in `(tfsteady)` or `(tfsteady: RULE)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comment(pub(super) String);

const SIGNATURE: &str = " (tfsteady";
const SUBJECT_END: &str = " -- ";

impl Comment {
    pub fn new(reason: &str, rule: Option<&str>) -> Self {
        let rule = rule.map(|id| format!(": {id}")).unwrap_or_default();
        let text = format!("{reason}{SIGNATURE}{rule})");
        // A line break would end the comment and turn the rest into code.
        let words = text.split(|character: char| character.is_whitespace() || character.is_control());
        Self(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
    }

    pub(super) fn line(&self) -> String {
        format!("# {}", self.0)
    }

    /// For the line above a list that holds other entries too.
    pub(super) fn line_about(&self, entries: &[String]) -> String {
        format!("# {}{SUBJECT_END}{}", entries.join(", "), self.0)
    }

    pub(super) fn is_ours(line: &str) -> bool {
        let line = line.trim();
        line.starts_with('#') && line.ends_with(')') && line.contains(SIGNATURE)
    }

    /// The id of the rule that a line of ours names.
    pub fn rule_in(line: &str) -> Option<&str> {
        line.trim().rsplit_once(SIGNATURE).filter(|_| Self::is_ours(line))?.1.strip_prefix(": ")?.strip_suffix(')')
    }

    /// The entries that a line from [`Self::line_about`] names.
    pub(super) fn subjects(line: &str) -> Option<Vec<&str>> {
        let (subjects, _) = line.trim().strip_prefix("# ")?.split_once(SUBJECT_END)?;
        Some(subjects.split(", ").collect())
    }
}
