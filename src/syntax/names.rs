//! The dotted names in any text, such as `var.db.password`, found without parsing it.

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_-.".contains(character)
}

/// Strings and comments are searched too, and some of the names are empty.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each| !is_name_part(each))
}
