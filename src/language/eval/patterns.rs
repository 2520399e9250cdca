//! The functions that take a regular expression. They cost far more time than their values take room.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::evaluator::{Evaluator, Resolver};
use super::strings::bounded;
use super::unresolved::{fault, unknown};
use super::value::{CollectionKind, Eval, Value};

/// Longer input to a regular expression is no part of a source or a setting.
const INPUT_BYTES: usize = 4096;
/// A compiled pattern's size cannot be asked for, so it is taken as the first of these that it fits.
const COMPILED_BYTES: [usize; 3] = [1024, 8192, 65536];
/// A search may run the whole pattern at each byte of the text. This much of it costs one byte of budget.
const BYTES_PER_STEP: usize = 8;

/// The pattern, if `replace` takes this argument for one.
pub(super) fn between_slashes(text: &str) -> Option<&str> {
    text.strip_prefix('/')?.strip_suffix('/')
}

impl<H: Resolver> Evaluator<H> {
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
        Ok(regex.replace_all(text, new).into_owned().into())
    }

    pub(super) fn first_match(&mut self, pattern: &str, text: &str) -> Eval {
        let (regex, _) = self.compile(pattern, text)?;
        regex.captures(text).map_or_else(|| fault("`regex` finds no match"), |captures| matched(&regex, &captures))
    }

    pub(super) fn all_matches(&mut self, pattern: &str, text: &str) -> Eval {
        let (regex, search) = self.compile(pattern, text)?;
        let matches =
            regex.captures_iter(text).map(|captures| self.spend(search).and_then(|()| matched(&regex, &captures)));
        Ok(Value::sequence(matches.collect::<Eval<_>>()?, CollectionKind::Uniform))
    }
}

fn matched(regex: &Regex, captures: &Captures) -> Eval {
    let mut groups = captures.iter().map(|group| group.map_or(Value::Null, |group| group.as_str().into()));
    let whole = groups.next().unwrap_or(Value::Null);
    let names: Vec<_> = regex.capture_names().flatten().map(str::to_owned).collect();
    match (names.len(), captures.len() - 1) {
        (_, 0) => Ok(whole),
        (0, _) => Ok(Value::tuple(groups.collect())),
        (named, all) if named == all => Ok(Value::record(names.into_iter().zip(groups).collect())),
        _ => fault("a regular expression has groups with and without names"),
    }
}
