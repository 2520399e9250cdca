//! What several kinds of sentence share.

use std::path::Path;

use crate::config::terraform::Repair;
use crate::engine::{AddressInRoot, Run};
use crate::language::address::InstanceAddress;
use crate::project::LeftOut;
use crate::rules::Protected;
use crate::system::paths::relative;

/// What the sentences of a report depend on, beside the facts.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub run: Run<'a>,
    /// What the paths in messages are relative to.
    pub working_directory: &'a Path,
    pub invocation: &'a Invocation,
}

/// The command line of a run, so that a report can suggest it again with one more flag. Each word is quoted for a shell.
#[derive(Debug, Default)]
pub struct Invocation {
    /// From `tfsteady` to the last flag that only this command takes, in the form that writes.
    pub start: Vec<String>,
    /// The run's own `--accept` and `--adopt`. A command that suggests one of them leaves the other out, since no
    /// change may be named by both.
    pub accepting: Vec<String>,
    pub adopting: Vec<String>,
    /// The flags that every command takes.
    pub common: Vec<String>,
    /// The PATH, and what follows it.
    pub end: Vec<String>,
    pub is_settle: bool,
    /// The start of the `audit` that goes with the run: with its plan, or for `audit` itself the form that writes.
    pub audit: Vec<String>,
}

impl Words<'_> {
    pub(super) fn path(self, path: &Path) -> String {
        relative(path, self.working_directory)
    }

    pub(super) fn in_root(self, root: &Path, address: &InstanceAddress) -> AddressInRoot {
        let is_one_of_many = self.run.has_folder_of_plans();
        AddressInRoot { directory: is_one_of_many.then(|| root.to_owned()), address: address.to_string() }
    }
}

pub fn protected(protected: Protected) -> &'static str {
    match protected {
        Protected::Secret => "a secret",
        Protected::Listed(name) => name,
        Protected::Access => "credentials or access",
        Protected::Everything => "every change",
    }
}

/// It follows the name of a file.
pub(super) fn left_out(why: LeftOut) -> &'static str {
    match why {
        LeftOut::Excluded => "is excluded",
        LeftOut::Hidden => "lies in a hidden or a linked folder",
        LeftOut::Ignored => "is ignored by git",
        LeftOut::Cached => "lies in a folder that Terraform, Terragrunt or --vendor fills",
    }
}

pub(super) fn repair(repair: &Repair) -> String {
    match repair {
        Repair::Rename(name) => format!("Did you mean `{name}`?"),
        Repair::Respell(right) => format!("Write {right}."),
        Repair::NameEachKey => {
            "Name each key. For AWS tags, the provider's ignore_tags block takes key_prefixes.".to_owned()
        }
        Repair::PassSchema => "If your provider version has it, pass its schema with --schema.".to_owned(),
        Repair::LeaveOut => "Leave it out.".to_owned(),
    }
}
