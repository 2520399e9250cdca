//! The functions that take a regular expression. They cost far more time than their values take room.

use regex_lite::{Regex, RegexBuilder};

use super::functions::bounded;
use super::state::Evaluator;
use super::value::{Eval, Value, fault, unknown};

/// Longer input to a regular expression is no part of a `source`.
const INPUT_BYTES: usize = 4096;
/// A compiled pattern's size cannot be asked for, so it is taken as the first of these that it fits.
const COMPILED_BYTES: [usize; 3] = [1024, 8192, 65536];
/// A search may run the whole pattern at each byte of the text. This much of it costs one byte of budget.
const BYTES_PER_STEP: usize = 8;

/// The pattern, if `replace` takes this argument for one.
pub(super) fn between_slashes(text: &str) -> Option<&str> {
    text.strip_prefix('/')?.strip_suffix('/')
}

impl Evaluator<'_> {
    /// The pattern, with one search paid for, and the cost of each further search.
    fn compile(&mut self, pattern: &str, text: &str) -> Eval<(Regex, usize)> {
        if pattern.len().max(text.len()) <= INPUT_BYTES {
            for size in COMPILED_BYTES {
                self.spend(size)?;
                if let Ok(regex) = RegexBuilder::new(pattern).size_limit(size).build() {
                    let search = size / BYTES_PER_STEP * (text.len() + 1) * regex.captures_len().div_ceil(8);
                    return self.spend(search).map(|()| (regex, search));
                }
            }
        }
        unknown("it uses a regular expression that tfsteady does not evaluate")
    }

    pub(super) fn replace_matches(&mut self, text: &str, pattern: &str, new: &str) -> Eval {
        bounded(2 * text.len() + 1, new.len())?;
        let (regex, search) = self.compile(pattern, text)?;
        regex.find_iter(text).try_for_each(|_| self.spend(search + new.len()))?;
        Ok(Value::String(regex.replace_all(text, new).into_owned()))
    }

    pub(super) fn first_match(&mut self, pattern: &str, text: &str) -> Eval {
        let (regex, _) = self.compile(pattern, text)?;
        let Some(captures) = regex.captures(text) else { return fault("`regex` finds no match") };
        let mut groups = captures.iter().map(|group| group.map_or(Value::Null, |group| group.as_str().into()));
        let whole = groups.next().unwrap_or(Value::Null);
        Ok(match regex.capture_names().skip(1).map(|name| name.map(str::to_owned)).collect::<Option<Vec<_>>>() {
            Some(names) if names.is_empty() => whole,
            Some(names) => Value::Object(names.into_iter().zip(groups).collect()),
            None => Value::List(groups.collect()),
        })
    }
}
