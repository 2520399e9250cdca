//! Why something was not examined, and what would help.

use std::path::Path;

use super::words::{Words, left_out};
use crate::config::terragrunt::NoCode;
use crate::engine::{Gap, GapCause};
use crate::language::eval::Unresolved;
use crate::language::secrets::redact;
use crate::project::{MissingCode, UnitPart};
use crate::report::model::Unexamined;

const WRITE_IT_OUT: &str = "Write its path and contents as plain text, or pass --env if they call get_env.";

/// What names the code that is missing.
struct Holder {
    noun: &'static str,
    /// The command that gets the code.
    installing: &'static str,
    /// Whether tfsteady finds the code where that command puts it.
    is_cached: bool,
}

impl Holder {
    const UNIT: Self = Self { noun: "module", installing: "terragrunt init", is_cached: true };
    const CALL: Self = Self { noun: "called module", installing: "terraform init", is_cached: true };
    const STACK: Self = Self { noun: "template", installing: "terragrunt stack generate", is_cached: false };
}

impl Words<'_> {
    pub(super) fn gap(self, gap: Gap) -> Unexamined {
        let (reason, help) = self.cause_of_gap(&gap.cause);
        let is_in_tally =
            matches!(gap.cause, GapCause::MissingCode(_) | GapCause::RemoteCall | GapCause::NoSchema { .. });
        Unexamined { file: gap.file, reason, source: gap.source, help, noun: noun(&gap.cause), is_in_tally }
    }

    fn cause_of_gap(self, cause: &GapCause) -> (String, String) {
        let (reason, help): (&str, &str) = match cause {
            GapCause::MissingCode(missing) => return self.missing_code(missing, Holder::UNIT),
            GapCause::CalledCode(missing) => return self.missing_code(missing, Holder::CALL),
            GapCause::Template(missing) => return self.missing_code(missing, Holder::STACK),
            GapCause::Unknown(UnitPart::Generated, stop) => return self.stopped("what the unit generates", stop),
            GapCause::Unknown(UnitPart::Copied, stop) => return self.stopped("what Terragrunt copies", stop),
            GapCause::JsonUnit => (
                "tfsteady does not read terragrunt.hcl.json",
                "Write its override by hand, or convert it to terragrunt.hcl.",
            ),
            GapCause::Included => (
                "other units include this file, and they would all inherit an override",
                "If it is a unit too, move what the others need into a file of its own, and include that.",
            ),
            GapCause::Obscuring(name) => (
                &format!("generate \"{name}\" may override or replace a resource, and cannot be worked out"),
                WRITE_IT_OUT,
            ),
            GapCause::UnreadGenerated(name) => {
                (&format!("generate \"{name}\" writes a file that cannot be worked out"), WRITE_IT_OUT)
            }
            GapCause::NotCopied(call) => (
                &format!("the code of {call} is not among what Terragrunt copies"),
                "Put the `//` of the source above all the modules that it calls.",
            ),
            GapCause::RemoteCall => (
                "a unit's module calls a remote module, which no override in the unit can reach",
                "Pass --fetch to look into it. Its entries have to be added in its own repository.",
            ),
            GapCause::MissingModule => (
                "the folder of a local module is missing or holds no configuration",
                "Check the call's source. If the folder is a git submodule, check it out.",
            ),
            GapCause::IgnoredModule => (
                "a local module lies in a cache, or in a folder that git ignores",
                "Run tfsteady where that module's code is kept, or exclude the folder.",
            ),
            GapCause::LeftOutPath(why) => (
                &format!("the path {}", left_out(*why)),
                "Run tfsteady where that code is kept, or leave the path out.",
            ),
            GapCause::LinkedFolder(target) => (
                "the folder is a link that leads out of the PATHs",
                &format!("Name {} as a PATH too, or exclude the link.", self.path(target)),
            ),
            GapCause::NotInstalled => ("the module is not installed", "Run `terraform init` in the root module first."),
            GapCause::BrokenCopy(problem) => (
                &format!("the installed module cannot be used: {}", problem.message),
                "Run `terraform init -upgrade` to install it again.",
            ),
            GapCause::BrokenFile(problem) => (
                &format!("a file outside the PATHs cannot be read: {}", problem.message),
                "Correct that file. Nothing that depends on it is written until then.",
            ),
            GapCause::NoSchema { provider } => (
                &format!("no bundled schema covers the type in this version of the provider {provider}"),
                "Pass --schema with the output of `terraform providers schema -json`.",
            ),
            GapCause::NotCompared => (
                "--since cannot compare its ignored attributes with their earlier values",
                "Pass --fetch, so that the code of its modules is at hand as it is now and as it was. The earlier code has to parse too, and links have to lead where they did.",
            ),
            GapCause::NoProvider => (
                "the folder has aws resources, and no provider \"aws\" block configures them",
                "Run where the provider is configured, or add such a block. With --resource 'aws_*', each resource gets an entry.",
            ),
            GapCause::NoPlan if self.invocation.is_settle => (
                "Terragrunt does not run this unit",
                "It has `skip = true`, or an `exclude` block with `no_run = true`. Turn that off, or leave the unit out with --exclude.",
            ),
            GapCause::NoPlan => {
                ("the folder of plans has none for this root or unit", "Check that its plan ran, and did not fail.")
            }
            GapCause::OutOfReach { is_in_unit } => (
                "the plan changes a resource in a module whose code is not on disk",
                if *is_in_unit {
                    "Run `terragrunt init` there, or pass --fetch, so that --adopt can read it. A unit's overrides do not reach the remote modules that its module calls, so an entry has to go into that module's own code."
                } else {
                    "Run `terraform init` there. An entry then goes into an override, with --vendor or --installed."
                },
            ),
        };
        (reason.to_owned(), help.to_owned())
    }

    fn missing_code(self, missing: &MissingCode, Holder { noun, installing, is_cached }: Holder) -> (String, String) {
        let (reason, help): (&str, &str) = match missing {
            MissingCode::UnknownSource(stop) => return self.stopped("the source", stop),
            MissingCode::NoLocalFolder => (&format!("the {noun}'s folder does not exist"), "Check the source."),
            MissingCode::NoTemplateFile(name) => {
                (&format!("the {noun}'s folder has no {name}"), "Point the source at the folder that holds that file.")
            }
            MissingCode::Broken(problem) => {
                let name = problem.file.as_deref().and_then(Path::file_name).unwrap_or_default().display();
                (
                    &format!("the {noun}'s {name} cannot be read: {}", problem.message),
                    &format!("Check that `{installing}` works."),
                )
            }
            MissingCode::NotLookedFor | MissingCode::Remote(NoCode::Absent) => {
                let first = if is_cached { format!(" run `{installing}` first,") } else { String::new() };
                (
                    &format!("the {noun}'s code is not on disk"),
                    &format!("Pass --fetch,{first} or point --source-map at a checkout."),
                )
            }
            MissingCode::Remote(NoCode::Unpinned) => (
                &format!("the {noun}'s source is not pinned to a version or a commit, so no cache can be trusted"),
                "Pin it, pass --fetch, or point --source-map at a checkout.",
            ),
            MissingCode::Remote(NoCode::NoFolder(folder)) => (
                &format!("the code that was found has no folder {}", folder.display()),
                "Check the part of the source after `//`, and any --source-map.",
            ),
            MissingCode::Remote(NoCode::Empty) => (
                &format!("the {noun}'s folder holds no Terraform or OpenTofu file"),
                "Check the source, and any --source-map.",
            ),
            MissingCode::Remote(NoCode::NoRef(revision)) => (
                &format!("git cannot read {revision} in the checkout that --source-map names"),
                "Run `git fetch --tags` there, or leave --source-map out and pass --fetch.",
            ),
            MissingCode::Remote(NoCode::NoCheckout(folder)) => (
                &format!("{}, which `source_map` names, does not exist", self.path(folder)),
                "Clone the repository there, or pass --fetch.",
            ),
            MissingCode::Remote(NoCode::ChangedCache(file)) => (
                &format!(
                    "{} is missing, was changed, or is not the {noun}'s own, so its cache cannot be trusted",
                    self.path(file)
                ),
                &format!("Pass --fetch, or delete the cache and run `{installing}`."),
            ),
            MissingCode::Remote(NoCode::Fetch(cause)) => (cause, &format!("Check that `{installing}` works.")),
        };
        (reason.to_owned(), help.to_owned())
    }

    fn stopped(self, subject: &str, stop: &Unresolved) -> (String, String) {
        let help = match stop {
            Unresolved::Broken(problem) => {
                format!("Correct {}.", problem.file.as_deref().map(|file| self.path(file)).unwrap_or_default())
            }
            Unresolved::NeedsEnv(name) => format!("Pass --env {name}=VALUE."),
            Unresolved::Fault(_) => "Check the unit with `terragrunt render`.".to_owned(),
            Unresolved::Unknown(_) => {
                "Write that part as plain text, or exempt the unit with # tfsteady-skip: all".to_owned()
            }
        };
        (redact(&format!("{subject} cannot be worked out: {stop}")), help)
    }
}

/// What is not examined.
fn noun(cause: &GapCause) -> &'static str {
    match cause {
        GapCause::MissingCode(_) | GapCause::Unknown(..) | GapCause::JsonUnit | GapCause::Included => "unit",
        GapCause::Template(_) => "stack template",
        GapCause::Obscuring(_) | GapCause::UnreadGenerated(_) => "generate block",
        GapCause::CalledCode(_)
        | GapCause::NotCopied(_)
        | GapCause::RemoteCall
        | GapCause::MissingModule
        | GapCause::IgnoredModule
        | GapCause::NotInstalled
        | GapCause::BrokenCopy(_) => "module call",
        GapCause::LeftOutPath(_) => "path",
        GapCause::LinkedFolder(_) | GapCause::NoProvider | GapCause::NoPlan | GapCause::NotCompared => "folder",
        GapCause::BrokenFile(_) => "file",
        GapCause::NoSchema { .. } | GapCause::OutOfReach { .. } => "resource",
    }
}
