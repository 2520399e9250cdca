//! Addresses of blocks, as plans and `moved` blocks write them. Instance keys are dropped, because
//! `ignore_changes` holds for a whole block.

use std::fmt;

use super::module::ModulePath;
use super::resource::ResourceAddress;

/// A `resource` block, as a root module reaches it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub module: ModulePath,
    pub resource: ResourceAddress,
}

/// A module call, or a resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub module: ModulePath,
    pub resource: Option<ResourceAddress>,
}

impl Endpoint {
    /// `None` for a module call.
    pub fn address(&self) -> Option<Address> {
        Some(Address { module: self.module.clone(), resource: self.resource.clone()? })
    }

    pub fn parse(written: &str) -> Option<Self> {
        let plain = without_keys(written);
        let mut words: &[&str] = &plain.split('.').map(str::trim).collect::<Vec<_>>();
        let mut names = Vec::new();
        while let ["module", name, rest @ ..] = words {
            names.push(*name);
            words = rest;
        }
        let resource = match words {
            [] | [""] => None,
            [resource_type, name] | ["resource", resource_type, name] => {
                Some(ResourceAddress::new(resource_type, name))
            }
            _ => return None,
        };
        Some(Self { module: names.into_iter().collect(), resource })
    }
}

/// Splits an address at each separator that is not in a key. A key may hold dots, brackets and quotes.
pub fn split_outside_keys(address: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut is_in_string) = (Vec::new(), 0, 0_usize, false);
    let mut characters = address.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 && character == separator => {
                parts.push(&address[start..at]);
                start = at + character.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(&address[start..]);
    parts
}

/// `module.a["x.y"].module.b[0]` becomes `module.a.module.b`.
/// Each name of an address, with the instance key after it: `b["x"]` is `b` and `x`.
pub fn keyed_names(address: &str) -> impl Iterator<Item = (&str, Option<String>)> {
    split_outside_keys(address, '.').into_iter().map(|part| {
        let Some((name, key)) = part.split_once('[') else { return (part, None) };
        let key = key.strip_suffix(']').unwrap_or(key);
        (name, Some(serde_json::from_str(key).unwrap_or_else(|_| key.to_owned())))
    })
}

pub fn without_keys(address: &str) -> String {
    let names = split_outside_keys(address, '.').into_iter().filter_map(|part| part.split('[').next());
    names.into_iter().collect::<Vec<_>>().join(".")
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.module, if self.module.is_root() { "" } else { "." }, self.resource)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_dropped_whatever_they_hold() {
        let endpoint = Endpoint::parse(r#"module.a-1["x.y]\"$${z"].module.b[0].t.n[each.value["k"]]"#).unwrap();
        assert_eq!(endpoint.module.to_string(), "module.a-1.module.b");
        assert_eq!(endpoint.resource, Some(ResourceAddress::new("t", "n")));
    }

    #[test]
    fn an_endpoint_may_be_a_module_or_the_root() {
        assert_eq!(Endpoint::parse("module.a").unwrap().resource, None);
        assert!(Endpoint::parse("").unwrap().module.is_root());
        assert_eq!(Endpoint::parse("data.t.n"), None);
    }
}
