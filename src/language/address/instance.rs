//! `module.a["x"].TYPE.NAME[0]`.

use std::fmt;

use super::full::{Address, keyed_names};

/// One instance of a resource, as a plan names it: `module.app["blue"].aws_instance.web[0]`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceAddress {
    /// Terraform's own spelling, by which instances are sorted and shown.
    text: String,
    pub block: Address,
    /// The instance key of each call on the way to the block.
    pub call_keys: Vec<Option<String>>,
    pub key: Option<String>,
}

impl InstanceAddress {
    /// `text` is the address of an instance of `block`.
    pub fn new(text: String, block: Address) -> Self {
        // Every other part is `module` or the resource's type.
        let mut call_keys: Vec<_> = keyed_names(&text).skip(1).step_by(2).map(|(_, key)| key).collect();
        Self { key: call_keys.pop().flatten(), call_keys, block, text }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for InstanceAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::address::Endpoint;

    #[test]
    fn each_key_belongs_to_its_call() {
        let text = r#"module.a["x.y]"].module.b.t.n[0]"#;
        let address = InstanceAddress::new(text.to_owned(), Endpoint::parse(text).unwrap().address().unwrap());
        assert_eq!(address.call_keys, [Some("x.y]".to_owned()), None]);
        assert_eq!((address.key.as_deref(), address.as_str()), (Some("0"), text));
    }
}
