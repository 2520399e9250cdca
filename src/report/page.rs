//! Lays out the lines of a text report. Prose wraps, and a command never does.

use foldhash::HashSet;
use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::model::Offer;
use super::view::printable;

/// A text that is being written.
pub(super) struct Page {
    text: String,
    width: usize,
    told: HashSet<String>,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { text: String::new(), width, told: HashSet::default() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// True only the first time that it is asked about this text.
    pub fn is_new(&mut self, text: &str) -> bool {
        !self.told.contains(text) && self.told.insert(text.to_owned())
    }

    /// A line of a list or of code, which stays whole so that it can be copied and searched.
    pub fn row(&mut self, indent: usize, text: &str) {
        self.text.extend([&" ".repeat(indent), printable(text).trim_end(), "\n"]);
    }

    pub fn prose(&mut self, indent: usize, text: &str) {
        self.labelled(&" ".repeat(indent), text);
    }

    /// The lines after the first start where the label ends.
    pub fn labelled(&mut self, label: &str, text: &str) {
        self.wrap(label, display_width(label), text);
    }

    /// The lines after the first are indented further, so that the next item stands out.
    pub fn item(&mut self, indent: usize, text: &str) {
        self.wrap(&" ".repeat(indent), indent + 4, text);
    }

    fn wrap(&mut self, start: &str, margin: usize, text: &str) {
        self.text.extend([&wrapped(text, start, margin, self.width), "\n"]);
    }

    pub fn fits(&self, indent: usize, line: &str) -> bool {
        indent + display_width(line) <= self.width
    }

    /// The command ends a line, and has one of its own unless it fits behind its purpose.
    pub fn offer(&mut self, indent: usize, Offer { purpose, command, .. }: &Offer) {
        let line = format!("{purpose}: {command}");
        self.told.insert(command.clone());
        if self.fits(indent, &line) {
            return self.row(indent, &line);
        }
        self.prose(indent, &format!("{purpose}:"));
        self.row(indent + 2, command);
    }

    /// Lines that are laid out already.
    pub fn drawing(&mut self, lines: &str) {
        self.text.push_str(lines);
    }

    /// Ends a paragraph, if one is open.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn lines_of(&self, offer: &Offer) -> usize {
        let mut trial = Self::new(self.width);
        trial.offer(0, offer);
        trial.lines()
    }

    pub fn lines(&self) -> usize {
        self.text.lines().count()
    }
}

/// The first line begins with `start`, and the others with `margin` spaces.
pub(super) fn wrapped(text: &str, start: &str, margin: usize, width: usize) -> String {
    let margin = " ".repeat(margin);
    let options = Options::new(width).initial_indent(start).subsequent_indent(&margin).break_words(false);
    let options = options.word_separator(WordSeparator::Custom(words)).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options.wrap_algorithm(WrapAlgorithm::FirstFit))
}

/// The pieces between which a line may end. These stay whole: what is in backticks, a key in brackets, a flag with
/// the word after it, and a number with its noun. A JSON value may also be broken between its members.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let (mut words, mut start, mut unbroken_until) = (Vec::new(), 0, 0);
    for (at, _) in line.char_indices() {
        let (before, rest) = line.split_at(at);
        if at < unbroken_until {
            continue;
        }
        let is_boundary = match before.strip_suffix(' ') {
            Some(_) => !rest.starts_with(' ') && !leads_up_to_more(line[start..at].trim_end()),
            None => before.ends_with(',') && rest.starts_with(['"', '{']),
        };
        if is_boundary {
            words.push(Word::from(&line[start..at]));
            start = at;
        }
        let is_key = rest.starts_with("[\"") && before.ends_with(|last: char| last.is_alphanumeric());
        let closing = if is_key { "\"]" } else { "`" };
        if is_key || rest.starts_with('`') {
            unbroken_until = rest[1..].find(closing).map_or(at, |length| at + 1 + length + closing.len());
        }
    }
    words.push(Word::from(&line[start..]));
    Box::new(words.into_iter())
}

fn leads_up_to_more(word: &str) -> bool {
    let is_flag = word.starts_with("--") && word.bytes().all(|byte| byte == b'-' || byte.is_ascii_lowercase());
    is_flag || word.trim_start_matches('(').bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_copied_is_never_broken() {
        let text = "Run `terraform init -upgrade` with --accept a.b[\"eu west\"] on 12 files, or ` not";
        let lines =
            ["Run", "`terraform init -upgrade`", "with", "--accept a.b[\"eu west\"]", "on", "12 files,", "or `", "not"];
        assert_eq!(wrapped(text, "", 0, 4), lines.join("\n"));
        assert_eq!(wrapped(r#"{"a":1,"b":2} é"#, "- ", 2, 10), "- {\"a\":1,\n  \"b\":2} é");
    }

    #[test]
    fn a_command_that_does_not_fit_gets_a_line_of_its_own() {
        let mut page = Page::new(24);
        page.offer(2, &Offer::new("To look", "tfsteady fix"));
        page.offer(2, &Offer::new("To look", "tfsteady fix --diff live/prod"));
        assert_eq!(page.finish(), "  To look: tfsteady fix\n  To look:\n    tfsteady fix --diff live/prod\n");
    }
}
