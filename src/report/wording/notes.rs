//! Remarks that do not affect the exit status.

use std::path::Path;

use super::words::{Words, protected};
use crate::commands::settle::NO_OS_PROFILE;
use crate::engine::{FlagOutcome, Note, NoteKind, Reach, StaysIgnored, SuggestedCommand};
use crate::language::syntax::joined;
use crate::plan::{DestroyedCredential, Loss, OtherActions};
use crate::report::model::{Offer, WordedNote};
use crate::rules::Rule;
use crate::system::prose::{counted, some_of};
use crate::write::{Mode, VendorEvent, WriteEvent};

/// pre-commit does not tell a hook its id.
const SKIPPING_HOOKS: &str = "SKIP=tfsteady-check,tfsteady-fix,tfsteady-check-system,tfsteady-fix-system git commit";

impl Words<'_> {
    pub(super) fn note(self, note: Note) -> WordedNote {
        let is_warning = matches!(
            note.kind,
            NoteKind::LosesData { .. } | NoteKind::Loses { .. } | NoteKind::SkippedStaleOverride(_)
        );
        let hides = if let NoteKind::Hides(_, kind) = note.kind { Some(kind) } else { None };
        let offer = match &note.kind {
            NoteKind::StillUnset(instance, paths) => Some((
                if paths.len() == 1 { "To adopt it" } else { "To adopt the first" },
                SuggestedCommand::Adopt(vec![instance.pattern(paths.first())]),
            )),
            NoteKind::MayBeLasting => Some((
                "If you have changed nothing since the last apply or `terraform import`",
                SuggestedCommand::Applied,
            )),
            NoteKind::LosesData { is_selected: false, .. } => Some((
                "To make such a plan fail, with prevent_destroy",
                SuggestedCommand::Select(Rule::STATEFUL.to_owned()),
            )),
            _ => None,
        };
        let offer = match note.kind {
            NoteKind::SkipHook => Some(Offer::new("To commit it as it is", SKIPPING_HOOKS.to_owned())),
            _ => offer.map(|(purpose, command)| Offer::new(purpose, self.command(&command, Reach::Plain))),
        };
        let mut beside_change = None;
        let message = match note.kind {
            NoteKind::StraySkip => "This skip comment has no effect. Put it directly above a resource, or inside one.".to_owned(),
            NoteKind::EditsUnknown(problem) => format!("An entry may keep an uncommitted edit from being applied. That was not checked, because {}.", problem.message),
            NoteKind::SkipHook => "This hook stops the commit of the edit.".to_owned(),
            NoteKind::NothingMatched => "No resource matches the --resource pattern.".to_owned(),
            NoteKind::EveryInstance(address) => format!("{address} is one instance, but lifecycle applies to its whole block. The change reaches every instance, in every call of the module."),
            NoteKind::EveryCall { pattern, other } => format!("{pattern} is in a module that has other calls too, such as {other}. The change reaches all of them."),
            NoteKind::GoogleLabels => "Most Google Cloud resources need no entry. From version 5, the google provider leaves alone the labels that the code does not set.".to_owned(),
            NoteKind::TagsOfItsOwn => "Nothing is written for objects such as Key Vault secrets and App Configuration keys, because Azure Policy does not tag them. To include one, name its type with --resource.".to_owned(),
            NoteKind::Hides(path, kind) => format!("An entry for {path} hides changes to {}.", protected(kind)),
            NoteKind::ManagedAgain(path) => format!("Once {path} is no longer ignored, the next apply sets it to the code's value. Read the plan first."),
            NoteKind::NoOsProfile => "Only the older types of scale set have os_profile. This one has arguments such as admin_username and computer_name_prefix in its place. Take the entry out, and let `tfsteady settle` show which of them differ.".to_owned(),
            NoteKind::ScaleSetImport => format!("An import may fail because the scale set \"doesn't have an OS profile\". {NO_OS_PROFILE}"),
            NoteKind::ExcludedPath(path) => format!("{} is excluded, so it was not checked.", self.path(&path)),
            NoteKind::OnlyOverridden(module) => format!("{} is left as it is: the units that use it get overrides.", self.path(&module)),
            NoteKind::OnlyIncluded(file) => {
                format!("{} is left as it is: the units below include it, and would all inherit an override.", self.path(&file))
            }
            NoteKind::UnknownType { rule, resource_type, nearest } => {
                let guess = nearest.map(|nearest| format!(" Did you mean `{nearest}`?")).unwrap_or_default();
                format!("The rule {rule} names `{resource_type}`, which is neither in the project nor in a schema.{guess}")
            }
            NoteKind::SetsKey { address, path } => {
                format!("{address} sets {path} itself. Once it is ignored, a change to that value is no longer applied.")
            }
            NoteKind::StaysIgnored { address, path, why } => {
                let why = match why {
                    StaysIgnored::ByModule => "the module itself lists it. With --force, an override takes it out".to_owned(),
                    StaysIgnored::Under(parent) => format!("{parent} is listed"),
                    StaysIgnored::ByAll => "ignore_changes is `all`".to_owned(),
                };
                format!("{path} stays ignored on {address}, because {why}.")
            }
            NoteKind::StaysSet { address, flag } => format!("{flag} stays set on {address}, because the module itself sets it. With --force, an override sets it to false."),
            NoteKind::SpelledOut { address, flag, rule } => format!("{address} sets {flag} to the other value, so {rule} leaves it alone. `add --set` would change it."),
            NoteKind::NamesCollide { address, argument } => format!(
                "{address} has a fixed name in `{argument}`. With create_before_destroy, the old and the new object exist at once, so their names will collide unless the name changes too. Use a prefix or a random suffix."),
            NoteKind::StillCreatedFirst { address, dependent } => format!(
                "{address} is still created before it is destroyed, because {dependent} depends on it and has create_before_destroy = true. Set it to false there too."),
            NoteKind::SkippedStaleOverride(unit) => format!(
                "{} has an override that was made for another source, and its skip comment keeps that from being refreshed. The unit may fail to plan, or lose what its module ignores. Take the comment out, and run `tfsteady fix --fetch`.",
                self.path(&unit)
            ),
            NoteKind::LosesData { destroyed, root, .. } => {
                let verb = if destroyed.is_replaced { "replaces" } else { "destroys" };
                beside_change = Some((self.in_root(&root, &destroyed.address), "The data in it will be lost.".to_owned()));
                format!("{} {verb} {}, and the data in it will be lost.", self.plan_of(&root), destroyed.address)
            }
            NoteKind::Loses { loss, root } => match *loss {
                Loss::Part { instance, what, name, cure } => {
                    let short = format!("The plan deletes its {what} {name}, and the data in it will be lost. {cure}");
                    beside_change = Some((self.in_root(&root, &instance), short));
                    format!("{} deletes the {what} {name} of {instance}, and the data in it will be lost. {cure}", self.plan_of(&root))
                }
                Loss::Credential { instance, credential: DestroyedCredential { address, what } } => {
                    format!("This could lock you out. {} destroys the {what} in {address}, and {instance} goes on using it.", self.plan_of(&root))
                }
            },
            NoteKind::OtherActions { actions, root } => format!("{} {}.", self.plan_of(&root), other_actions(&actions)),
            NoteKind::ImportUnchecked { resource_type } => {
                format!("No schema covers {resource_type}, so its imported values were not checked. Pass --schema.")
            }
            NoteKind::BrokenValues(file) => format!("{} cannot be read, so the values in it count as unknown.", self.path(&file)),
            NoteKind::TooManyCases(directory) => format!(
                "The module in {} has more callers and possible values than tfsteady tries, so some of its values count as unknown.",
                self.path(&directory)
            ),
            NoteKind::RefreshOnlyPlan => {
                "The plan records outside changes but reverts none. If it was made with -refresh-only, make a normal plan.".to_owned()
            }
            NoteKind::PartialPlan(root) => format!(
                "The plan of `{}` leaves resources out, as after -target. So tfsteady writes only what you name with --accept ADDRESS:PATH.",
                self.path(&root)
            ),
            NoteKind::MayBeLasting => "A change \"from the configuration\" may be an edit of yours, or it may come back in every plan.".to_owned(),
            NoteKind::DiffersFromImport { can_adopt: true } => "The code differs from what is being imported. Adopt the real values, and ignore an attribute only if the code cannot give its value.".to_owned(),
            NoteKind::DiffersFromImport { can_adopt: false } => "What still differs from the import cannot be adopted, as with a secret or a setting that only Terraform has. The apply sets it to the code's value.".to_owned(),
            NoteKind::StillUnset(instance, paths) => format!("The code of {} still leaves out {}. Each is adopted only if it is named as ADDRESS:PATH, which also shows why one cannot be.", instance.address, joined(&paths)),
            NoteKind::IdleFlag(flag, pattern, flag_outcome) => {
                let why = match flag_outcome {
                    FlagOutcome::NoAddress => "matches no address in the plan",
                    FlagOutcome::NoChange if pattern.path.is_some() => "writes nothing, because the plan does not change that attribute",
                    FlagOutcome::NoChange => "writes nothing, because the plan changes no attribute there",
                    FlagOutcome::NotExamined => "writes nothing, because the code of the resource was not examined",
                    FlagOutcome::AlreadyIgnored => "writes nothing, because the change is ignored already",
                    FlagOutcome::FromConfiguration => {
                        "writes nothing, because the change may be an edit of yours. Add --applied, or name the attribute as ADDRESS:PATH"
                    }
                    FlagOutcome::NotTheCure => "writes nothing, because that would do harm or nothing. See what is said under the change",
                    FlagOutcome::HasFinding => "writes nothing, because the change needs a decision. See its finding",
                    FlagOutcome::AlreadyAdopted => "writes nothing, because the code has the real value already",
                    FlagOutcome::IgnoredByRule => "writes nothing, because a rule that is on ignores the attribute. To adopt it all the same, name it as ADDRESS:PATH",
                    FlagOutcome::Protected if flag == "--adopt" && pattern.path.is_none() => "writes nothing, because the change is protected. Unless it is a secret, you can name it as ADDRESS:PATH",
                    FlagOutcome::Protected => "writes nothing, because the change is protected",
                };
                format!("{flag} {} {why}.", pattern.spelled(self.working_directory))
            }
            NoteKind::Write(event) => self.event(&event),
            NoteKind::Saved { rule, file } => format!("The rule {rule} goes into {}. It applies to every folder that uses that file, and not only to the PATHs.", self.path(&file)),
            NoteKind::NoSchemas => "The providers' schemas could not be read, so the bundled ones were used.".to_owned(),
            };
        WordedNote { place: note.place, message, offer, beside_change, is_warning, hides }
    }

    fn plan_of(self, root: &Path) -> String {
        if self.run.has_folder_of_plans() {
            format!("The plan of `{}`", self.path(root))
        } else {
            "The plan".to_owned()
        }
    }

    fn event(self, event: &WriteEvent) -> String {
        match event {
            WriteEvent::Shared { file, units } => format!("One block in {} serves the {units} units that include it.", self.path(file)),
            WriteEvent::CouldShare { file, units } => format!("The {units} units that include {} need the same override. With --shared, they get one block there.", self.path(file)),
            WriteEvent::Unshared(file) => format!("The units that include {} no longer need the same override, so each gets its own.", self.path(file)),
            WriteEvent::Regenerate(file) => format!("{} is a template. Run `terragrunt stack generate` before the next plan.", self.path(file)),
            WriteEvent::Vendored(root, event) => self.vendored(root, event),
            WriteEvent::NotLasting => "An override in an installed module is not committed, and `terraform init -upgrade` deletes it. Run this again after each `init`.".to_owned(),
            WriteEvent::HardLink(file) => {
                format!("{} had a second hard link. The file was replaced, so its other name keeps the old text.", self.path(file))
            }
        }
    }

    fn vendored(self, root: &Path, event: &VendorEvent) -> String {
        let copy = self.path(root);
        match event {
            VendorEvent::Copied { source, files, bytes } if self.run.mode == Mode::Diff => format!(
                "{copy} would get a copy of {source}: {}, {} kB. The diff leaves those files out, so do not apply it as a patch. Run again without --diff.",
                counted(*files, "file"),
                bytes.div_ceil(1000)
            ),
            VendorEvent::Copied { source, files, bytes } => format!(
                "{copy} gets a copy of {source}: {}, {} kB. Commit it with the call, and run `terraform init`.",
                counted(*files, "file"),
                bytes.div_ceil(1000)
            ),
            VendorEvent::MovesModulePath => format!(
                "The module in {copy} uses path.module, whose value changes with its folder. In the next plan, look for arguments that contain the old path."
            ),
            VendorEvent::StrayLink(link) => {
                format!("{copy} does not get {}, because that is a link that leads out of the module.", link.display())
            }
            VendorEvent::Removed => format!(
                "{copy} has no entry left, so it is deleted, and the call gets its remote source back. Run `terraform init`."
            ),
            VendorEvent::Kept(file) => {
                format!("{copy} has no entry left, but it stays, because {} was changed by hand.", self.path(file))
            }
        }
    }
}

fn other_actions(OtherActions { outputs, reads, invocations }: &OtherActions) -> String {
    let kinds = [(outputs, "changes", "output"), (reads, "defers", "data source"), (invocations, "invokes", "action")];
    let clauses = kinds.into_iter().filter(|(names, ..)| !names.is_empty()).map(|(names, verb, noun)| {
        format!("{verb} {} ({})", counted(names.len(), noun), some_of(&names.iter().collect::<Vec<_>>()))
    });
    clauses.collect::<Vec<_>>().join(" and ")
}
