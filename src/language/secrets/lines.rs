//! Lines of code and of other programs' output, without the values in them.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::addresses::redact;
use super::commands::passes_a_secret;
use super::names::secret_value_start;
use super::shapes::hide_opaque;

const BLOCKS_WITH_LABELS: [&str; 20] = [
    "resource",
    "data",
    "ephemeral",
    "module",
    "variable",
    "output",
    "provider",
    "provisioner",
    "backend",
    "dynamic",
    "check",
    "generate",
    "include",
    "dependency",
    "unit",
    "stack",
    "extra_arguments",
    "before_hook",
    "after_hook",
    "rule",
];

/// A line of a configuration with `…` in the place of each string value, of a comment, and of whatever a secret's
/// name is set to. `mark` is a range of the line, and the same range of the result is returned.
pub fn mask_values(line: &str, mark: (usize, usize)) -> (String, (usize, usize)) {
    let mut hidden = string_values(line);
    if let Some(start) = secret_value_start(line)
        && !line[start..].trim_start().starts_with(['"', '{', '['])
    {
        hidden.retain(|span| span.start < start);
        hidden.push(start.max(hidden.last().map_or(0, |last| last.end))..line.len());
    }
    if let Some(start) = comment_start(line, &hidden) {
        hidden.retain(|span| span.start < start);
        hidden.push(start..line.len());
    }
    hidden.retain(|span| !span.is_empty());
    let masked_up_to = |end: usize| {
        let (mut masked, mut copied) = (String::new(), 0);
        for span in hidden.iter().take_while(|span| span.start < end) {
            masked.extend([&line[copied..span.start], "…"]);
            copied = span.end;
        }
        masked + line.get(copied..end).unwrap_or_default()
    };
    (masked_up_to(line.len()), (masked_up_to(mark.0).len(), masked_up_to(mark.1).len()))
}

/// The offset after the first `#`, `//` or `/*` that follows a blank and is not hidden already.
fn comment_start(line: &str, hidden: &[Range<usize>]) -> Option<usize> {
    let marks = ["#", "//", "/*"].into_iter().flat_map(|mark| line.match_indices(mark));
    let comments = marks.filter(|(at, _)| {
        (*at == 0 || line[..*at].ends_with([' ', '\t'])) && !hidden.iter().any(|span| span.contains(at))
    });
    let start = comments.map(|(at, mark)| at + mark.len()).min()?;
    // A message about one of our own comments has to show it.
    (!line[start..].trim_start().starts_with("tfsteady-")).then_some(start)
}

/// What another program printed. Terraform quotes the lines of code and the values that an error is about.
pub fn mask_output(output: &str) -> String {
    static QUOTING: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"(?:^|[\s│])\d+: |│ \S+ is (?:"|$)"#).ok());
    let mask = |line: &str| {
        let quoted = QUOTING.as_ref().map_or(Some(0), |quoting| Some(quoting.find(line)?.start()));
        match quoted {
            Some(start) => line[..start].to_owned() + &mask_values(&line[start..], (0, 0)).0,
            None if passes_a_secret(&line.split_whitespace().collect::<Vec<_>>()) => "…".to_owned(),
            None => secret_value_start(line).map_or_else(|| line.to_owned(), |start| format!("{} …", &line[..start])),
        }
    };
    // `force-unlock` needs the id of a lock.
    let is_lock_id = |line: &str| line.trim_start_matches(['│', ' ']).starts_with("ID: ");
    let mask_all = |line: &str| if is_lock_id(line) { line.to_owned() } else { hide_opaque(&mask(line)) };
    redact(output).split('\n').map(mask_all).collect::<Vec<_>>().join("\n")
}

/// What stands between quotes, other than a block's labels, an object's keys and the keys of a path.
fn string_values(line: &str) -> Vec<Range<usize>> {
    static STRING: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#""((?:[^"\\]|\\.?)*)"?"#).ok());
    let Some(string) = &*STRING else { return vec![Range { start: 0, end: line.len() }] };
    let values = string.captures_iter(line).filter_map(|found| {
        let (whole, inside) = (found.get(0)?, found.get(1)?);
        let (before, after) = (&line[..whole.start()], &line[whole.end()..]);
        let is_label = BLOCKS_WITH_LABELS
            .contains(&before.split([' ', '\t', '"']).find(|word| !word.is_empty()).unwrap_or_default())
            && !before.contains(['=', ':', '(', '[', '{', ',']);
        let is_path_key = before.strip_suffix('[').is_some_and(|name| name.ends_with(char::is_alphanumeric));
        let is_key = after.starts_with(':') || after.trim_start().starts_with("= ");
        // An interpolation may hold quotes of its own, and so may a password. All that follows is hidden then.
        let is_cut_short = inside.as_str().contains("${") || after.starts_with(char::is_alphanumeric);
        let end = if is_cut_short { line.len() } else { inside.end() };
        if is_label || is_path_key || is_key { None } else { Some(inside.start()..end) }
    });
    let mut values: Vec<_> = values.collect();
    values.truncate(values.iter().position(|span| span.end == line.len()).map_or(values.len(), |last| last + 1));
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shown_line_has_no_string_values() {
        for (line, shown) in [
            (r#"resource "a" "b" { x = "hunter2" }"#, r#"resource "a" "b" { x = "…" }"#),
            (r#"{"a":{"b":"hun\"ter2","c":["hunter2"]}}"#, r#"{"a":{"b":"…","c":["…"]}}"#),
            (r#"  x = "hunter2"#, r#"  x = "…"#),
            (r#"  "hunter2","#, r#"  "…","#),
            (r#"x = "${f("hunter2")}" # y"#, r#"x = "…"#),
            (r#"password "hunter2""#, r#"password "…""#),
            (r#"x = "hun"ter2""#, r#"x = "…"#),
            (r##"x = "a #b" } # was hunter2"##, r#"x = "…" } #…"#),
            ("export DB_PASSWORD=hunter2", "export DB_PASSWORD=…"),
            (r#"ignore_changes = [tags["Name"]]"#, r#"ignore_changes = [tags["Name"]]"#),
        ] {
            assert_eq!(mask_values(line, (0, 0)).0, shown);
        }
        assert_eq!(mask_values(r#"a = "hunter2" b"#, (14, 15)), (r#"a = "…" b"#.to_owned(), (10, 11)));
    }

    #[test]
    fn a_tools_error_keeps_its_words_and_loses_its_values() {
        let output = "│ Error: Unsupported argument \"x\"\n│   3:   x = \"hunter2\"\n│     │ var.a is \"hunter2\"\nPassword=hunter2\n";
        let masked = "│ Error: Unsupported argument \"x\"\n│   3:   x = \"…\"\n│     │ var.a is \"…\"\nPassword= …\n";
        assert_eq!(mask_output(output), masked);
    }
}
