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

/// What a provider demands of the arguments and blocks of a resource type, beyond its schema.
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
///
/// Within a nested block, the names are paths without an index, as in `launch_template.id` and `launch_template.name`.
/// Nothing is known of deeper blocks, nor of the checks that a provider makes only in a plan.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_and_names_what_the_index_has() {
        let (heading, lines) = TABLE.split_once('\n').unwrap();
        let asked: Vec<_> = BUNDLED.iter().filter(|index| was_asked(heading, index)).collect();
        assert_eq!(asked.len(), heading.split(' ').skip(1).count(), "run scripts/schema-index limits");

        let lines: Vec<_> = lines.lines().map(|line| line.split_once(' ').unwrap()).collect();
        assert!(lines.is_sorted());
        for (resource_type, words) in lines {
            let shapes: Vec<_> = asked.iter().filter_map(|index| index.shape(resource_type)).collect();
            assert!(!shapes.is_empty(), "{resource_type}");
            for word in words.split(' ').filter(|_| words != "?") {
                let paths: Vec<_> = word.strip_prefix('-').unwrap_or(word).split(['/', '+']).collect();
                assert_eq!(paths.len(), if word.starts_with('-') { 1 } else { 2 }, "{resource_type} {word}");
                for name in paths.iter().filter_map(|path| path.split('.').next()) {
                    assert!(shapes.iter().any(|shape| shape.member(name).is_some()), "{resource_type} {word}");
                }
            }
        }
    }

    #[test]
    fn a_conflict_holds_both_ways() {
        let subnet = ArgumentLimits::of("aws_subnet").unwrap();
        assert!(subnet.conflicts("availability_zone", "availability_zone_id"));
        assert!(subnet.conflicts("availability_zone_id", "availability_zone"));
        assert!(!subnet.conflicts("availability_zone", "cidr_block"));

        let group = ArgumentLimits::of("aws_autoscaling_group").unwrap();
        assert!(group.conflicts("launch_template.id", "launch_template.name"));
    }

    #[test]
    fn a_requirement_holds_one_way() {
        let table = ArgumentLimits::of("aws_dynamodb_table").unwrap();
        assert_eq!(table.required_with("stream_view_type").collect::<Vec<_>>(), ["stream_enabled"]);
        assert_eq!(table.required_with("stream_enabled").count(), 0);
    }

    #[test]
    fn attributes_and_blocks_can_be_deprecated() {
        let bucket = ArgumentLimits::of("aws_s3_bucket").unwrap();
        assert!(bucket.is_deprecated("policy") && bucket.is_deprecated("versioning"));
        assert!(!bucket.is_deprecated("bucket"));
    }

    #[test]
    fn a_type_without_limits_differs_from_an_unknown_one() {
        assert_eq!(ArgumentLimits::of("aws_internet_gateway").unwrap().words, "");
        // The provider has no build, it crashes on the probe, and there is no such provider.
        for resource_type in ["cloudflare_dns_record", "aws_dynamodb_global_secondary_index", "acme_thing"] {
            assert!(ArgumentLimits::of(resource_type).is_none(), "{resource_type}");
        }
    }
}
