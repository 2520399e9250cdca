//! Analyses of graphs that are built in memory. None of their paths exists.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pretty_assertions::assert_eq;

use super::*;
use crate::config::schema::Schemas;
use crate::config::terraform::{ConfigFile, Constraints, FileName};
use crate::config::terragrunt::{Inputs, Unit};
use crate::language::syntax::joined;
use crate::language::wildcard::Wildcard;
use crate::project::values::{Sources, Uses};
use crate::project::{Call, CallTarget, FileOrigin, Folder, Member, PathScope, UserFile};
use crate::rules::{RuleSelection, Rulebook};
use crate::system::problem::Problem;
use crate::system::text::Text;

const VM: &str = "resource \"vsphere_virtual_machine\" \"vm\" {}\n";
const POOL: &str = "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {}\n";

struct NoFiles;

impl Sources for NoFiles {
    fn file(&self, _: &Path) -> Result<Option<Text>, Problem> {
        Ok(None)
    }

    fn is_ignored(&self, _: &Path) -> bool {
        false
    }

    fn inputs(&self, _: &Unit) -> Inputs {
        unreachable!("these graphs have no units")
    }
}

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

fn analyzed(folders: Vec<Folder>, path: &str, task: &Task, select: &[&str]) -> Analysis {
    let plain = folders.iter().enumerate().map(|(id, folder)| (folder.directory.clone(), FolderId(id))).collect();
    let graph = Graph { folders, plain, settings: vec![Arc::default()], ..Graph::default() };
    let scope = PathScope { directories: [PathBuf::from(path)].into(), ..PathScope::default() };
    let choice =
        RuleSelection { select: select.iter().map(|id| Wildcard::new(id)).collect(), ..RuleSelection::default() };
    let question = Question {
        task,
        scope: &scope,
        uses: &Uses::new(&graph, &NoFiles, std::iter::empty()),
        rulebook: &Rulebook::new(&graph.settings, &choice, &scope).unwrap(),
        schemas: &Schemas::default(),
        plans: None,
        is_applied: false,
        accepted: &[],
        looks_into_installed: false,
        lints_calls: false,
        plans_again: false,
        wants_signs: false,
        wants_offers: false,
    };
    analyze(&graph, &question)
}

fn proposals(analysis: &Analysis) -> Vec<String> {
    let line = |proposal: &Proposal| format!("{} {}", proposal.subject.place.file.display(), joined(&proposal.paths));
    analysis.judgements.iter().flat_map(|judgement| &judgement.proposals).map(line).collect()
}

fn adding(path: &str) -> Task {
    let resources = vec!["azurerm_kubernetes_cluster_node_pool".parse().unwrap()];
    Task::Add(Edit { resources, paths: vec![path.parse().unwrap()], ..Edit::default() })
}

#[test]
fn only_folders_inside_the_paths_are_judged() {
    let folders = vec![folder("/p/a", &[("main.tf", VM)]), folder("/p/b", &[("main.tf", VM)])];
    let analysis = analyzed(folders, "/p/b", &Task::Rules, &[]);
    assert_eq!(proposals(&analysis), ["/p/b/main.tf ept_rvi_mode, hv_mode"]);
    assert_eq!((analysis.observations.tally.files, analysis.observations.tally.resources), (1, 1));
}

#[test]
fn an_entry_is_proposed_for_the_list_in_force() {
    let own_list = VM.replace("{}", "{\n  lifecycle {\n    ignore_changes = [hv_mode]\n  }\n}");
    let analysis =
        analyzed(vec![folder("/p", &[("main.tf", VM), ("override.tf", &own_list)])], "/p", &Task::Rules, &[]);
    assert_eq!(proposals(&analysis), ["/p/main.tf ept_rvi_mode"]);
    let action = &analysis.judgements[0].proposals[0].action;
    assert!(
        matches!(action, Action::Write { writes, .. } if !writes[0].is_own && writes[0].holder.file.name.is_override())
    );
}

#[test]
fn an_entry_has_to_exist_in_every_configuration() {
    let add = |constraints| {
        analyzed(
            vec![needing_azurerm(folder("/p", &[("main.tf", POOL)]), constraints)],
            "/p",
            &adding("auto_scaling_enabled"),
            &[],
        )
    };
    assert_eq!(proposals(&add(&["~> 4.0"])), ["/p/main.tf auto_scaling_enabled"]);
    let refused = add(&["~> 4.0", "~> 3.0"]);
    assert!(proposals(&refused).is_empty());
    assert!(matches!(refused.observations.faults[..], [Fault { kind: FaultKind::Refused { .. }, .. }]));
}

#[test]
fn a_version_without_a_schema_leaves_the_resource_unjudged() {
    let folders = vec![needing_azurerm(folder("/p", &[("main.tf", POOL)]), &["~> 99.0"])];
    let observations = analyzed(folders, "/p", &Task::Rules, &["azure-tags"]).observations;
    assert_eq!(observations.tally.resources_not_judged, 1);
    assert!(matches!(observations.gaps[..], [Gap { cause: GapCause::NoSchema { .. }, .. }]));
}

#[test]
fn each_folder_that_reads_a_file_testifies_and_one_counts_it() {
    let mut linking = folder("/p/b", &[]);
    let link = Some(Box::new(UserFile::plain(Path::new("/p/b/main.tf"))));
    let user_file = UserFile { link, ..UserFile::plain(Path::new("/p/a/main.tf")) };
    linking.members.push(Member { origin: FileOrigin::Own(Arc::new(user_file)), ..member("/p/a/main.tf", VM) });
    let analysis = analyzed(vec![folder("/p/a", &[("main.tf", VM)]), linking], "/p/a", &Task::Rules, &[]);
    assert_eq!(analysis.readers[Path::new("/p/a/main.tf")], [FolderId(0), FolderId(1)]);
    assert_eq!(analysis.judgements.iter().flat_map(|judgement| &judgement.testimonies).count(), 2);
    assert_eq!(analysis.observations.tally.resources, 1);
}

#[test]
fn calls_that_lead_out_of_sight_are_accounted_for() {
    let mut root = folder("/p/root", &[("main.tf", "")]);
    let call = |target| Call { name: "m".to_owned(), source: None, member: 0, block: 0, target };
    root.calls = vec![call(CallTarget::Remote), call(CallTarget::Missing), call(CallTarget::Folder(FolderId(1)))];
    let observations =
        analyzed(vec![root, folder("/p/m", &[("main.tf", VM)])], "/p/root", &Task::Rules, &[]).observations;
    assert_eq!((observations.tally.remote_module_calls, observations.tally.local_modules_not_checked), (1, 1));
    assert!(matches!(observations.gaps[..], [Gap { cause: GapCause::MissingModule, .. }]));
}

#[test]
fn a_folder_that_is_obscure_or_never_read_as_it_is_gets_no_proposal() {
    let obscure = Folder { has_unknown_files: true, ..folder("/p/a", &[("main.tf", VM)]) };
    let dormant = Folder { is_live: false, ..folder("/p/b", &[("main.tf", VM)]) };
    assert!(proposals(&analyzed(vec![obscure, dormant], "/p", &Task::Rules, &[])).is_empty());
}
