//! Counts and lists, as a sentence has them.

const LISTED: usize = 5;

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl ToString]) -> String {
    let more = if names.len() > LISTED { format!(" and {} more", names.len() - LISTED) } else { String::new() };
    names.iter().take(LISTED).map(ToString::to_string).collect::<Vec<_>>().join(", ") + &more
}
