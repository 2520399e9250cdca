//! Names in which `*` stands for any text, such as `azurerm_*`. No other character is special, so this is no glob.

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Wildcard {
    text: String,
    /// The offsets of the first star and of the last.
    stars: Option<(usize, usize)>,
}

impl Wildcard {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), stars: text.find('*').zip(text.rfind('*')) }
    }

    /// The same text, in which a star is only a star.
    pub fn literally(&self) -> Self {
        Self { text: self.text.clone(), stars: None }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_exact(&self) -> bool {
        self.stars.is_none()
    }

    #[inline]
    pub fn matches(&self, name: &str) -> bool {
        let Some((first, last)) = self.stars else { return self.text == name };
        let (start, end) = (&self.text[..first], &self.text[last + 1..]);
        let Some(middle) = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
        let mut parts = self.text[first..last].split('*').skip(1);
        first == last || parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)).is_some()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_matches_what_wildmatch_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            |letters: [char; 3]| -> String { (0..random.usize(..7)).map(|_| letters[random.usize(..3)]).collect() };
        for _ in 0..20_000 {
            let (pattern, name) = (text(['a', 'é', '*']), text(['a', 'é', 'é']));
            let expected = wildmatch::WildMatch::new(&pattern).matches(&name);
            assert_eq!(Wildcard::new(&pattern).matches(&name), expected, "{pattern} {name}");
        }
    }
}
