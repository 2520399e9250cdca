//! Which arguments a provider refuses together, needs together, or has deprecated.
//!
//! `scripts/schema-index` makes `limits.txt` from what `terraform validate` says. Its heading names the builds that
//! were asked. Then comes a sorted line for each type that has limits in any of them:
//!
//! | Word  | Meaning                                    |
//! |-------|--------------------------------------------|
//! | `a/b` | `a` and `b` cannot both be set             |
//! | `a+b` | `a` can be set only if `b` is              |
//! | `-a`  | `a` is deprecated                          |
//! | `?`   | The provider gave no answer for this type  |

use super::index::{BUNDLED, Index, search};

const TABLE: &str = include_str!("limits.txt");

/// What a provider demands of the top-level arguments and blocks of a resource type, beyond its schema.
///
/// ```hcl
/// resource "aws_subnet" "a" {
///   availability_zone    = "eu-west-1a"
///   availability_zone_id = "euw1-az1" # Each is optional, but the two conflict.
/// }
/// ```
///
/// It is for adding what a block leaves out. So it covers only the arguments that are optional and computed, and the
/// nested blocks. A conflict is known if at least one side is such an argument.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentLimits {
    words: &'static str,
}

impl ArgumentLimits {
    /// `None` if no provider was asked about this type, so that nothing is known.
    pub fn of(resource_type: &str) -> Option<Self> {
        let (heading, lines) = TABLE.split_once('\n')?;
        if let Some(words) = search(lines, resource_type) {
            return (words != "?").then_some(Self { words });
        }
        let mut asked = BUNDLED.iter().filter(|index| was_asked(heading, index));
        asked.any(|index| index.shape(resource_type).is_some()).then_some(Self { words: "" })
    }

    pub fn conflicts(&self, a: &str, b: &str) -> bool {
        self.pairs('/').any(|pair| pair == (a, b) || pair == (b, a))
    }

    pub fn is_deprecated(&self, name: &str) -> bool {
        self.words.split(' ').any(|word| word.strip_prefix('-') == Some(name))
    }

    /// The arguments that must all be set if this one is.
    pub fn required_with(&self, name: &str) -> impl Iterator<Item = &'static str> {
        self.pairs('+').filter(move |(first, _)| *first == name).map(|(_, second)| second)
    }

    fn pairs(self, separator: char) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.words.split(' ').filter_map(move |word| word.split_once(separator))
    }
}

fn was_asked(heading: &str, index: &Index) -> bool {
    let build = format!("{}-{}", index.provider, index.version);
    heading.split(' ').any(|word| word == build)
}
