//! Versions and Terraform's version constraints, which the `semver` crate does not read.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version([u64; 3]);

impl Version {
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self([major, minor, patch])
    }

    /// A pre-release or build suffix is dropped.
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_precision(text).map(|(version, _)| version)
    }

    /// The version, and how many of its parts were written.
    fn with_precision(text: &str) -> Option<(Self, usize)> {
        let numbers = text.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let mut parts = [0; 3];
        for (index, number) in numbers.split('.').enumerate() {
            *parts.get_mut(index)? = number.parse().ok()?;
        }
        Some((Self(parts), numbers.split('.').count()))
    }

    /// The first version whose part at `index` is higher.
    fn bumped(mut self, index: usize) -> Self {
        self.0[index] = self.0[index].saturating_add(1);
        self.0[index + 1..].fill(0);
        self
    }

    pub fn whole_major(self) -> VersionRange {
        VersionRange { from: Self([self.0[0], 0, 0]), until: self.bumped(0) }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(out, "{major}.{minor}.{patch}")
    }
}

/// The versions from `from` up to, and without, `until`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionRange {
    from: Version,
    until: Version,
}

impl VersionRange {
    pub const ANY: Self = Self { from: Version([0; 3]), until: Version([u64::MAX; 3]) };

    pub fn exactly(version: Version) -> Self {
        Self { from: version, until: version.bumped(2) }
    }

    pub fn up_to(version: Version) -> Self {
        Self { until: version.bumped(2), ..Self::ANY }
    }

    /// `!=` is read as allowing everything, which errs towards "undecided".
    pub fn parse(constraints: &str) -> Option<Self> {
        constraints.split(',').try_fold(Self::ANY, |range, constraint| {
            let constraint = constraint.trim();
            let number = constraint.trim_start_matches(['<', '>', '=', '!', '~']);
            let (version, precision) = Version::with_precision(number)?;
            Some(range.intersection(match &constraint[..constraint.len() - number.len()] {
                "" | "=" => Self::exactly(version),
                "!=" => Self::ANY,
                ">=" => Self { from: version, ..Self::ANY },
                ">" => Self { from: version.bumped(2), ..Self::ANY },
                "<" => Self { until: version, ..Self::ANY },
                "<=" => Self::up_to(version),
                "~>" => Self { from: version, until: version.bumped(precision.saturating_sub(2)) },
                _ => return None,
            }))
        })
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { from: self.from.max(other.from), until: self.until.min(other.until) }
    }

    /// The smallest range that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { from: self.from.min(other.from), until: self.until.max(other.until) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.from.max(other.from) < self.until.min(other.until)
    }

    pub fn includes(self, other: Self) -> bool {
        self.from <= other.from && other.until <= self.until
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_allow_what_terraform_allows() {
        let cases = [
            ("~> 2.50", "2.99.1", "3.0.0"),
            ("~> 2.8.1", "2.8.9", "2.9.0"),
            ("~> 4", "4.74.0", "5.0.0"),
            (">= 2.8.2, < 3", "2.8.2", "3.0.0"),
            ("> 1.0", "1.0.1", "1.0.0"),
            ("<=1.2", "1.2.0", "1.2.1"),
            ("v2.8.1", "2.8.1", "2.8.2"),
        ];
        for (constraint, allowed, refused) in cases {
            let allows = |text| {
                VersionRange::parse(constraint).unwrap().includes(VersionRange::exactly(Version::parse(text).unwrap()))
            };
            assert!(allows(allowed) && !allows(refused), "{constraint}");
        }
        assert_eq!(VersionRange::parse("latest"), None);
    }
}
