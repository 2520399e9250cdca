//! Which resources a rule or a command is about: `[module.NAME.]TYPE[.NAME]`.

use std::fmt;
use std::str::FromStr;

use miette::Diagnostic;
use thiserror::Error;

use super::full::Address;
use super::full::{split_outside_keys, without_keys};
use super::module::ModulePath;
use super::resource::ResourceAddress;
use crate::language::wildcard::Wildcard;

/// The resources that a rule or `--resource` names, such as `azurerm_*` or `module.app.aws_instance.web`.
#[derive(Debug, Clone)]
pub struct ResourcePattern {
    /// The calls that lead to the resource, as in `module.a.module.b`.
    call: Option<Wildcard>,
    pub resource_type: Wildcard,
    name: Option<Wildcard>,
    /// The pattern as it was written, if that was the address of one instance.
    pub instance: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Error, Diagnostic)]
#[error("`{0}` is not a resource pattern; write TYPE or TYPE.NAME, with * as a wildcard")]
#[diagnostic(help("A rule names whole blocks, without instance keys. Data sources have no lifecycle to set."))]
pub struct InvalidPattern(String);

impl ResourcePattern {
    /// Also takes an address as a plan prints it. Its instance keys are dropped.
    pub fn of_address(text: &str) -> Result<Self, InvalidPattern> {
        let is_closed = |part: &&str| !part.contains('[') || part.ends_with(']');
        let plain = without_keys(text);
        match plain.parse() {
            Ok(pattern) if split_outside_keys(text, '.').iter().all(is_closed) => {
                Ok(Self { instance: (plain != text).then(|| text.to_owned()), ..pattern })
            }
            _ => Err(InvalidPattern(text.to_owned())),
        }
    }

    /// Whether it is a plan's address of an instance in the root module itself.
    pub fn is_in_the_root(&self) -> bool {
        self.instance.is_some() && self.call.is_none()
    }

    /// The name of each call on the way to the resource.
    pub fn call_names(&self) -> Vec<Wildcard> {
        self.call.iter().flat_map(|call| call.as_str().split('.').skip(1).step_by(2)).map(Wildcard::new).collect()
    }

    pub fn names_a_module_call(&self) -> bool {
        self.call.is_some()
    }

    /// `paths` are those that are known to lead to the resource's module.
    pub fn matches(&self, resource: &ResourceAddress, paths: &[ModulePath]) -> bool {
        self.resource_type.matches(resource.resource_type())
            && self.name.as_ref().is_none_or(|name| name.matches(resource.name()))
            && self.call.as_ref().is_none_or(|wanted| paths.iter().any(|path| wanted.matches(&path.to_string())))
    }

    /// The one resource that the pattern can match, if it has no wildcard and names no call.
    pub fn exact_address(&self) -> Option<ResourceAddress> {
        let name = self.name.as_ref()?;
        let is_exact = self.resource_type.is_exact() && name.is_exact() && self.call.is_none();
        is_exact.then(|| ResourceAddress::new(self.resource_type.as_str(), name.as_str()))
    }
}

impl FromStr for ResourcePattern {
    type Err = InvalidPattern;

    fn from_str(text: &str) -> Result<Self, InvalidPattern> {
        let parts: Vec<_> = text.split('.').collect();
        let is_name =
            |part: &&str| !part.is_empty() && part.chars().all(|each| each.is_alphanumeric() || "_-*".contains(each));
        let (call, rest) =
            parts.split_at(parts.len().min(2 * parts.chunks(2).take_while(|pair| pair[0] == "module").count()));
        match rest {
            [resource_type, name @ ..] if name.len() <= 1 && *resource_type != "data" && parts.iter().all(is_name) => {
                Ok(Self {
                    call: (!call.is_empty()).then(|| Wildcard::new(&call.join("."))),
                    resource_type: Wildcard::new(resource_type),
                    name: name.first().map(|name| Wildcard::new(name)),
                    instance: None,
                })
            }
            _ => Err(InvalidPattern(text.to_owned())),
        }
    }
}

impl ResourcePattern {
    pub fn of_block(Address { module, resource }: &Address) -> Self {
        let (resource_type, name) = (Wildcard::new(resource.resource_type()), Some(Wildcard::new(resource.name())));
        Self { resource_type, name, ..Self::all_in(module) }
    }

    pub fn all_in(module: &ModulePath) -> Self {
        let call = if module.is_root() { None } else { Some(Wildcard::new(&module.to_string())) };
        Self { call, resource_type: Wildcard::new("*"), name: None, instance: None }
    }
}

impl fmt::Display for ResourcePattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [self.call.as_ref(), Some(&self.resource_type), self.name.as_ref()];
        out.write_str(&parts.into_iter().flatten().map(Wildcard::as_str).collect::<Vec<_>>().join("."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_patterns_of_whole_blocks_parse() {
        for text in ["*", "aws_*.web", "module.a.aws_vpc", "module.a.module.*.aws_vpc.this"] {
            assert_eq!(text.parse::<ResourcePattern>().unwrap().to_string(), text);
        }
        for text in ["", "a.", "a.b.c", "a.b[0]", "module", "module.a", "data.aws_ami"] {
            assert!(text.parse::<ResourcePattern>().is_err(), "{text}");
        }
    }
}
