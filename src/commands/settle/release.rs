//! Which program a tool is, and what its version can do.

use super::error::ToolError;
use crate::config::version::Version;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Product {
    Terraform,
    OpenTofu,
    Terragrunt,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Release {
    pub product: Product,
    /// Some builds of Terragrunt call themselves "latest".
    pub version: Option<Version>,
}

impl Release {
    /// From the output of `--version`. A hook or a wrapper may print other lines too.
    pub fn read(output: &str) -> Option<Self> {
        let starts = [
            ("Terraform v", Product::Terraform),
            ("OpenTofu v", Product::OpenTofu),
            ("terragrunt version ", Product::Terragrunt),
        ];
        output.lines().find_map(|line| {
            starts
                .into_iter()
                .find_map(|(start, product)| Some(Self { product, version: Version::parse(line.strip_prefix(start)?) }))
        })
    }

    pub fn refuse_if_too_old(self) -> Result<(), ToolError> {
        let (product, oldest) = match self.product {
            // An older plan does not record what was changed outside.
            Product::Terraform => ("Terraform", Version::new(0, 15, 4)),
            Product::OpenTofu => ("OpenTofu", Version::new(1, 6, 0)),
            // An older one rejects the `if_disabled` with which an override is taken out of the cache.
            Product::Terragrunt => ("Terragrunt", Version::new(0, 58, 1)),
        };
        match self.version {
            Some(found) if found < oldest => Err(ToolError::TooOld { product, found, oldest }),
            _ => Ok(()),
        }
    }

    /// Whether `show`, `get` and `providers schema` take `-var`. They need it from the same version on,
    /// for a module's `source` or for an encrypted plan.
    pub fn takes_variables_everywhere(self) -> bool {
        match self.product {
            Product::Terraform => self.version >= Some(Version::new(1, 15, 0)),
            Product::OpenTofu => self.version >= Some(Version::new(1, 8, 0)),
            Product::Terragrunt => false,
        }
    }
}

/// Terragrunt has had two command lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Terragrunt {
    /// It forwards every command, and reads `TERRAGRUNT_*` variables.
    Forwarding,
    /// It has `run --`, and reads `TG_*` variables.
    WithRun,
}

impl Terragrunt {
    pub fn of_version(version: Version) -> Self {
        if version < Version::new(0, 77, 22) { Self::Forwarding } else { Self::WithRun }
    }

    pub fn of_help(help: &str) -> Self {
        if help.contains("--terragrunt-tfpath") { Self::Forwarding } else { Self::WithRun }
    }

    /// The variables that keep Terragrunt from running `init` by itself.
    pub fn without_auto_init(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Forwarding => &[("TERRAGRUNT_AUTO_INIT", "false"), ("TERRAGRUNT_NO_AUTO_INIT", "true")],
            Self::WithRun => &[("TG_NO_AUTO_INIT", "true")],
        }
    }

    /// The variable that names the program which Terragrunt runs.
    pub fn engine_variable(self) -> &'static str {
        match self {
            Self::Forwarding => "TERRAGRUNT_TFPATH",
            Self::WithRun => "TG_TF_PATH",
        }
    }
}
