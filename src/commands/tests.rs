//! Commands on graphs that are built in memory. None of their paths exists.

use std::path::Path;
use std::sync::Arc;

use pretty_assertions::assert_eq;

use super::add::Add;
use super::check::{CheckCommand, CheckResult};
use super::request::EditRequest;
use crate::config::schema::Schemas;
use crate::config::terraform::{ConfigFile, Constraints, FileName};
use crate::engine::{Command, Fault, FaultKind, Finding, Gap, GapCause, Input, Outcome, Remedy, Run};
use crate::language::syntax::joined;
use crate::language::wildcard::Wildcard;
use crate::project::{Call, CallTarget, FileOrigin, Folder, FolderId, Graph, Member, Options, UserFile};
use crate::rules::RuleSelection;
use crate::system::text::Text;
use crate::write::{Mode, Obstacle};

const VM: &str = "resource \"vsphere_virtual_machine\" \"vm\" {}\n";
const POOL: &str = "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {}\n";

fn member(path: &str, text: &str) -> Member {
    let path = Path::new(path);
    let name = FileName::parse(path.file_name().unwrap().to_str().unwrap()).unwrap();
    let file = Arc::new(ConfigFile::parse(path, name, &Text::new(text)).unwrap());
    Member { file, origin: FileOrigin::Own(Arc::new(UserFile::plain(path))), reported_at: None }
}

fn folder(directory: &str, files: &[(&str, &str)]) -> Folder {
    let members = files.iter().map(|(name, text)| member(&format!("{directory}/{name}"), text)).collect();
    Folder { directory: directory.into(), members, is_live: true, ..Folder::default() }
}

fn needing_azurerm(mut folder: Folder, constraints: &[&str]) -> Folder {
    for constraint in constraints {
        let root = member("/root/main.tf", &format!("provider \"azurerm\" {{\n  version = \"{constraint}\"\n}}\n"));
        folder.configurations.extend(Constraints::of(&[&root.file]).configurations(None).map(Arc::new));
    }
    folder
}

/// Runs on the `main.tf` in `directory`.
fn executed<C: Command>(folders: Vec<Folder>, directory: &str, command: &C, select: &[&str]) -> Outcome<C::Output> {
    let plain = folders.iter().enumerate().map(|(id, folder)| (folder.directory.clone(), FolderId(id))).collect();
    let graph = Graph { folders, plain, settings: vec![Arc::default()], ..Graph::default() };
    let choice =
        &RuleSelection { select: select.iter().map(|id| Wildcard::new(id)).collect(), ..RuleSelection::default() };
    let (file, options, schemas) = (Path::new(directory).join("main.tf"), &Options::default(), &Schemas::default());
    let input = Input::OpenFile(&graph, &file);
    Run { input, options, choice, schemas, plans: None, mode: Mode::Report, shares: false }.execute(command)
}

fn checked(folders: Vec<Folder>, directory: &str) -> Outcome<CheckResult> {
    executed(folders, directory, &CheckCommand::default(), &[])
}

fn findings<T>(outcome: &Outcome<T>) -> Vec<String> {
    let line =
        |finding: &Finding| format!("{} {}", finding.subject.place.file.display(), joined(&finding.lifecycle.paths));
    outcome.findings.iter().map(line).collect()
}

fn adding(path: &str) -> Add {
    let resources = vec!["azurerm_kubernetes_cluster_node_pool".parse().unwrap()];
    Add {
        request: EditRequest { resources, paths: vec![path.parse().unwrap()], ..EditRequest::default() },
        ..Add::default()
    }
}

#[test]
fn only_folders_inside_the_paths_are_judged() {
    let folders = vec![folder("/p/a", &[("main.tf", VM)]), folder("/p/b", &[("main.tf", VM)])];
    let outcome = checked(folders, "/p/b");
    assert_eq!(findings(&outcome), ["/p/b/main.tf ept_rvi_mode, hv_mode"]);
    assert_eq!((outcome.log.tally.files, outcome.log.tally.resources), (1, 1));
}

#[test]
fn an_entry_is_proposed_for_the_list_in_force() {
    let own_list = VM.replace("{}", "{\n  lifecycle {\n    ignore_changes = [hv_mode]\n  }\n}");
    let outcome = checked(vec![folder("/p", &[("main.tf", VM), ("override.tf", &own_list)])], "/p");
    assert_eq!(findings(&outcome), ["/p/main.tf ept_rvi_mode"]);
    let Remedy::CannotWrite(changes, obstacle) = &outcome.findings[0].remedy else { panic!("{:?}", outcome.findings) };
    assert_eq!(changes[0].argument().unwrap().block.path(), Path::new("/p/override.tf"));
    assert_eq!(*obstacle, Obstacle::OutsidePaths("/p/override.tf".into()));
}

#[test]
fn an_entry_has_to_exist_in_every_configuration() {
    let add = |constraints| {
        executed(
            vec![needing_azurerm(folder("/p", &[("main.tf", POOL)]), constraints)],
            "/p",
            &adding("auto_scaling_enabled"),
            &[],
        )
    };
    assert_eq!(findings(&add(&["~> 4.0"])), ["/p/main.tf auto_scaling_enabled"]);
    let refused = add(&["~> 4.0", "~> 3.0"]);
    assert!(findings(&refused).is_empty());
    assert!(matches!(refused.log.faults[..], [Fault { kind: FaultKind::Refused { .. }, .. }]));
}

#[test]
fn a_version_without_a_schema_leaves_the_resource_unjudged() {
    let folders = vec![needing_azurerm(folder("/p", &[("main.tf", POOL)]), &["~> 99.0"])];
    let log = executed(folders, "/p", &CheckCommand::default(), &["azure-tags"]).log;
    assert_eq!(log.tally.resources_not_judged, 1);
    assert!(matches!(log.gaps[..], [Gap { cause: GapCause::NoSchema { .. }, .. }]));
}

#[test]
fn a_file_that_two_folders_read_is_written_for_both_and_counted_once() {
    let mut linking = folder("/p/b", &[]);
    let link = Some(Box::new(UserFile::plain(Path::new("/p/b/main.tf"))));
    let user_file = UserFile { link, ..UserFile::plain(Path::new("/p/a/main.tf")) };
    linking.members.push(Member { origin: FileOrigin::Own(Arc::new(user_file)), ..member("/p/a/main.tf", VM) });
    let outcome = checked(vec![folder("/p/a", &[("main.tf", VM)]), linking], "/p/a");
    assert!(matches!(outcome.findings[0].remedy, Remedy::Write(..)));
    assert_eq!(outcome.log.tally.resources, 1);
}

#[test]
fn calls_that_lead_out_of_sight_are_accounted_for() {
    let mut root = folder("/p/root", &[("main.tf", "")]);
    let call = |target| Call { name: "m".to_owned(), source: None, member: 0, block: 0, target };
    root.calls = vec![call(CallTarget::Remote), call(CallTarget::Missing), call(CallTarget::Folder(FolderId(1)))];
    let log = checked(vec![root, folder("/p/m", &[("main.tf", VM)])], "/p/root").log;
    assert_eq!((log.tally.remote_module_calls, log.tally.local_modules_not_checked), (1, 1));
    assert!(matches!(log.gaps[..], [Gap { cause: GapCause::MissingModule, .. }]));
}

#[test]
fn a_folder_with_unknown_files_or_never_read_as_it_is_gets_no_proposal() {
    let obscure = Folder { has_unknown_files: true, ..folder("/p/a", &[("main.tf", VM)]) };
    let dormant = Folder { is_live: false, ..folder("/p/b", &[("main.tf", VM)]) };
    for (folder, directory) in [(obscure, "/p/a"), (dormant, "/p/b")] {
        assert!(checked(vec![folder], directory).findings.is_empty());
    }
}
