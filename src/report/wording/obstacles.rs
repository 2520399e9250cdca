//! What a person can do about an edit that tfsteady does not make.

use super::words::{Words, left_out};
use crate::write::Obstacle;

impl Words<'_> {
    /// It begins in lower case, and follows "To ignore tags: ".
    pub(super) fn obstacle(self, obstacle: &Obstacle) -> String {
        match obstacle {
            Obstacle::LeftOut(file, why) => {
                format!("edit {} by hand. It holds the list that Terraform uses, but it {}.", self.path(file), left_out(*why))
            }
            Obstacle::ValueLeftOut(file, why) => format!("edit {} by hand. The value is written there, but the file {}.", self.path(file), left_out(*why)),
            Obstacle::OutsidePaths(file) => {
                format!("add {} to the PATHs. The change has to be made there.", self.path(file))
            }
            Obstacle::Generated(file) => format!("change what generates {}, which holds the list that Terraform uses.", self.path(file)),
            Obstacle::LinkLeadsOut { link, target } => format!(
                "edit {} by hand, or run on it too. {} is a link to it, and it is outside the PATHs or excluded.",
                self.path(target),
                self.path(link)
            ),
            Obstacle::ModuleOutside(directory) if self.run.plans.is_some() => {
                format!("run `add` on the module's folder, `{}`, or pass --override to change this unit alone.", self.path(directory))
            }
            Obstacle::ModuleOutside(directory) => {
                format!("add the module's folder, `{}`, to the PATHs, or pass --override to change this unit alone.", self.path(directory))
            }
            Obstacle::SharedFile { file, other } => format!(
                "edit {} by hand, if that suits every folder that reads it. `{}` reads it too, and is not known to need the entry.",
                self.path(file),
                self.path(other)
            ),
            Obstacle::Shadowed(unit) => {
                format!("add `{}` to the PATHs. It has an override of its own, which would take the entry's place.", self.path(unit))
            }
            Obstacle::UnitIsLink => "write an override by hand. The unit's file is a link, which other units may share.".to_owned(),
            Obstacle::UnitIsReadBy(by) => format!(
                "move what other units take from this one into a file of its own. `{}` would get every generate block that is written here.",
                self.path(by)
            ),
            Obstacle::GenerateBlock { name, file } => {
                format!("edit generate \"{name}\" in {} by hand, or run with --override. It holds the list that Terraform uses.", self.path(file))
            }
            Obstacle::WrittenOnce(name) => format!(
                "run with --override, or change the if_exists of generate \"{name}\". With \"skip\", Terragrunt keeps the file that it wrote first."
            ),
            Obstacle::ComputedProvider(file) => format!("edit the provider's ignore_tags in {} by hand. It is computed, or lies in text that tfsteady cannot edit safely.", self.path(file)),
            Obstacle::ProviderWrittenOnce(name) => format!("edit generate \"{name}\" by hand and clear the caches, or change its if_exists. With \"skip\", Terragrunt keeps the file that it wrote first."),
            Obstacle::NeedsInstalled if self.run.options.vendors => "run with --installed in place of --vendor, which cannot copy this module.".to_owned(),
            Obstacle::NeedsInstalled => "run with --vendor, which makes a copy of the module that you can commit, or with --installed, which puts an override under .terraform.".to_owned(),
            Obstacle::InstalledLink(original) => format!("run on {}, which the installed module is a link to.", self.path(original)),
            Obstacle::ModulesOwnList(file) => format!("change the module itself. The list is its own, in its {file}."),
            Obstacle::Dialects => {
                "write an override by hand. The module has other code for OpenTofu than for Terraform, so no one override is safe.".to_owned()
            }
            Obstacle::BrokenFile(file) => format!("correct {} first. It cannot be read, and may affect this resource.", self.path(file)),
            Obstacle::RemoteTemplate(source) => format!("change the template {source} in its own repository. Terragrunt generates this unit from it."),
            Obstacle::InsideRemote(source) => format!("change {source} in its own repository, or vendor it in the module that calls it. No override in the unit reaches it."),
            Obstacle::TemplateUses(file) => format!("run on all the stacks that use {}, or give this unit a template of its own. A block there reaches every use, also in a hidden or ignored stack, and not all are known to need it.", self.path(file)),
            Obstacle::SharedBlock(file) => format!("run on {} and all the units that include it, with --fetch if their modules are not on disk. This unit inherits its override from there, and the others have to keep what they need.", self.path(file)),
            Obstacle::CallNotEditable => "move the module block into a plain .tf file. A call in JSON, in an override file, in a generated file, in a link or in a file that is linked to is not vendored.".to_owned(),
            Obstacle::UnclearSource => "write the source and the version out in one module block, or use --installed. Here the version is computed, or a second block of the same name sets one of them.".to_owned(),
            Obstacle::CopyIgnoredByGit(copy) => format!("set `vendor` in .tfsteady.hcl to a folder that is committed. Git would ignore the copy {}.", self.path(copy)),
            Obstacle::CopyFolderTaken(copy) => format!("move {} away, or set `vendor` in .tfsteady.hcl to another folder. The copy would go there.", self.path(copy)),
            Obstacle::CopyLeftBehind(copy) => format!("check the unit's `include_in_copy` and `exclude_from_copy`, and any `vendor` setting. The copy must be in a visible folder below its caller. Terragrunt would not copy {} along with the caller.", self.path(copy)),
            Obstacle::ReadsIgnoreFile(path) => format!("use --installed. The module reads its {}, which a copy would have to change for git to keep all its files.", path.display()),
            Obstacle::DownloadIsUsed(file) => format!("use --installed. {} reads this call's download under .terraform, which `terraform init` would no longer make.", self.path(file)),
            Obstacle::NeedsOutside(path) => format!("use --installed. The module needs {}, which is not a part of its download, so a copy would not work.", path.display()),
            Obstacle::SharedCopy(copy) => format!("give each call a copy of its own. Several calls use {}. Put the remote source back in all but one, and run with --vendor.", self.path(copy)),
            Obstacle::Stale => "refresh the stale override first.".to_owned(),
        }
    }
}
