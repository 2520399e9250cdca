//! What a file's name says about it.

/// OpenTofu reads `main.tofu` in place of `main.tf`. Terraform does not read it at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Terraform,
    OpenTofu,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileName {
    pub full: String,
    pub dialect: Dialect,
    pub is_json: bool,
    is_override: bool,
    stem_length: usize,
}

impl FileName {
    /// `None` for a file that neither tool reads.
    pub fn parse(name: &str) -> Option<Self> {
        let native = name.strip_suffix(".json").unwrap_or(name);
        let (stem, dialect) = match native.rsplit_once('.')? {
            (stem, "tf") => (stem, Dialect::Terraform),
            (stem, "tofu") => (stem, Dialect::OpenTofu),
            _ => return None,
        };
        let is_json = native.len() < name.len();
        let is_override = stem == "override" || stem.ends_with("_override");
        (!name.starts_with('.')).then(|| Self {
            full: name.to_owned(),
            dialect,
            is_json,
            is_override,
            stem_length: stem.len(),
        })
    }

    pub fn stem(&self) -> &str {
        &self.full[..self.stem_length]
    }

    pub fn is_override(&self) -> bool {
        self.is_override
    }
}

/// Whether it is a `.tfvars` file, in either syntax.
pub fn is_variable_file(name: &str) -> bool {
    name.strip_suffix(".json").unwrap_or(name).ends_with(".tfvars")
}
