//! A Terragrunt unit in the graph: where its module's code is, and what cannot be worked out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assembler::{FolderAssembler, UnitCode};
use super::caches::code_doubt;
use super::draft::{FolderDraft, PendingEdge};
use super::loader::Loader;
use super::stacks::GeneratedUnit;
use crate::config::terraform::{ConfigFile, FileName, UNKNOWN_TEXT};
use crate::config::terragrunt::{
    Code, CodeRequest, GeneratedContents, ModuleSource, NoCode, Remote, Unit, cache_folders, leftover_overrides,
};
use crate::language::eval::Unresolved;
use crate::project::directory::{Directory, ScannedFile, UnitFile, UserFile};
use crate::project::graph::{MissingCode, ReportedAt, UnitNode, UnitPart};
use crate::project::scope::PathScope;
use crate::project::unknown::called_directories;
use crate::project::unknown::{UnknownUse, Used};
use crate::system::paths::RealPath;
use crate::system::text::Text;

pub(super) struct UnitNodeDraft {
    pub node: UnitNode,
    /// The folders, each with its path from the root module, which comes first. A call's target is a position in here.
    pub drafts: Vec<(PathBuf, FolderDraft)>,
    pub is_wanted: bool,
}

impl UnitNodeDraft {
    /// `None` if the directory has no unit that can be read.
    pub fn new(
        loader: &Loader,
        directory: &Directory,
        inheriting_unit: Option<PathBuf>,
        generated: Option<&GeneratedUnit>,
        scope: &PathScope,
    ) -> Option<Self> {
        let file = directory.unit.as_ref()?;
        let unit = file.content.as_ref().ok()?;
        let source = unit.source();
        let reported_at = ReportedAt {
            path: unit.path.clone(),
            text: unit.document.text.clone(),
            span: unit.anchor(),
            is_heredoc: false,
        };
        let reported_at = generated
            .filter(|each| each.used.remote_template.is_some())
            .map_or_else(|| Arc::new(reported_at), |each| Arc::clone(&each.block));
        let mut node = UnitNode {
            unit: Arc::clone(unit),
            user_file: Arc::clone(&file.user_file),
            folders: Vec::new(),
            label: match &source {
                Ok(Some(source)) => Some(source.label(unit.path.parent().unwrap_or(&unit.path))),
                Ok(None) => Some("none".to_owned()),
                Err(_) => None,
            },
            source: source.clone().unwrap_or_default(),
            missing_code: None,
            caches: Vec::new(),
            leftovers: Vec::new(),
            code_doubt: None,
            is_on_branch: false,
            is_outlined: false,
            unknown: unknown_part(unit, directory),
            unknown_overrides: Vec::new(),
            unread: Vec::new(),
            inheriting_unit,
            reported_at,
            stack_use: generated.map(|each| each.used.clone()),
        };
        // A unit that has overrides keeps getting them, without the flag.
        let gets_overrides = matches!(source, Ok(Some(ModuleSource::Remote(_))))
            || loader.options.overrides_local_modules && !unit.is_exempt()
            || unit.generated_files().iter().any(|file| file.ours().is_some());
        let is_wanted = is_wanted(directory, generated, scope);
        if is_wanted {
            let download_dir = loader.options.code_locations.download_dir.as_deref();
            // The walk has seen whether there is a cache beside the unit's own file.
            let may_have_cache =
                directory.was_run_in || generated.is_some() || download_dir.is_some() || unit.download_dir.is_some();
            node.caches = if may_have_cache { cache_folders(unit, download_dir) } else { Vec::new() };
            node.leftovers = leftover_overrides(unit, &node.caches, node.label.as_deref());
        }
        let code = match source {
            Ok(source) => find_code(loader, directory, &mut node, source, is_wanted),
            Err(stop) => Err(MissingCode::UnknownSource(stop)),
        };

        let assemble_all =
            |code: &UnitCode| FolderAssembler::new(loader, directory, &node, code, gets_overrides).assemble_all();
        let with_doubt = |code: UnitCode| {
            let assembled = assemble_all(&code)?;
            Ok((code_doubt(&node, &code, &assembled.drafts)?, assembled))
        };
        let (mut assembled, doubt, missing_code) = match code.and_then(with_doubt) {
            Ok((doubt, assembled)) => (assembled, doubt, None),
            Err(missing) => (assemble_all(&UnitCode::Unknown).ok()?, None, Some(missing)),
        };
        node.code_doubt = doubt;
        if let (Some(MissingCode::UnknownSource(_)), Some((_, root))) = (&missing_code, assembled.drafts.first_mut()) {
            let texts = unit.document.blocks("terraform").map(|block| unit.document.text.str(block.body()));
            root.edges.extend(
                texts.flat_map(|text| called_directories(&text, &directory.path)).map(PendingEdge::GuessedCall),
            );
        }
        (node.missing_code, node.unknown_overrides, node.unread) =
            (missing_code, assembled.unknown_overrides, assembled.unread);
        if let Some((_, root)) = assembled.drafts.first_mut() {
            root.edges.extend(unknown_uses(&node).into_iter().map(PendingEdge::Unknown));
        }
        Some(Self { node, drafts: assembled.drafts, is_wanted })
    }
}

/// The modules that the unit may use beside the one that it is known to.
fn unknown_uses(node: &UnitNode) -> Vec<UnknownUse> {
    let (unit, by) = (&node.unit, &node.unit.path.as_path().into());
    let known = if let Some(ModuleSource::Local { module, .. }) = &node.source { Some(module) } else { None };
    // A template that no stack here uses is going to lie somewhere else, where its relative source is right.
    let is_elsewhere = node.missing_code == Some(MissingCode::NoLocalFolder);
    let base = Some(unit.directory()).filter(|_| !is_elsewhere && unit.path.parent() == Some(unit.directory()));
    let misplaced = unit.written_source.iter().flatten().filter(|source| is_elsewhere || is_work_tree(source));
    let sources = unit.possible.sources.iter().chain(misplaced);
    let possible = sources.filter_map(|source| UnknownUse::of_source(source, base, Used::Module, by));
    let mut uses: Vec<_> = possible.map(|each| UnknownUse { except: known.cloned(), ..each }).collect();
    for generated in
        node.unread.iter().chain(&node.unknown_overrides).map(|&position| &unit.generated_files()[position])
    {
        let called = UnknownUse::in_text(&generated.block.document.text.str(generated.item().body()), by);
        uses.extend(called.into_iter().filter(|each| each.used == Used::Module && each.pattern.name().is_some()));
        // Nothing shows what such a file calls.
        if matches!(generated.contents, GeneratedContents::Unknown) && generated.heredoc().is_none() {
            uses.extend(UnknownUse::of_source(UNKNOWN_TEXT, None, Used::Module, by));
        }
    }
    uses
}

/// Without a ref, such a clone has what is committed to a folder on this machine, which may be the project.
fn is_work_tree(source: &str) -> bool {
    source.starts_with("git::file://") && !source.contains('?')
}

/// Whether something may be reported about the unit, so that its code is worth looking for.
fn is_wanted(directory: &Directory, generated: Option<&GeneratedUnit>, scope: &PathScope) -> bool {
    let Some(UnitFile { user_file, content: Ok(unit) }) = &directory.unit else { return false };
    let by_its_stack =
        generated.is_some_and(|each| scope.contains(&each.used.stack.listed().path) || scope.touches(unit.directory()));
    !unit.is_exempt() && (by_its_stack || scope.touches(&directory.path) && user_file.listed().left_out.is_none())
}

fn code_request<'a>(directory: &'a Directory, unit: &'a Unit) -> CodeRequest<'a> {
    CodeRequest { source_maps: &directory.settings.source_maps, unit: Some(unit), needs_all_files: false }
}

/// The remote module whose code is going to be looked for.
pub(super) fn needed_code<'a>(
    directory: &'a Directory,
    generated: Option<&GeneratedUnit>,
    scope: &PathScope,
) -> Option<(Remote, CodeRequest<'a>)> {
    let unit = directory.unit.as_ref()?.content.as_ref().ok()?;
    let Ok(Some(ModuleSource::Remote(remote))) = unit.source() else { return None };
    let is_needed = is_wanted(directory, generated, scope) && unknown_part(unit, directory).is_none();
    is_needed.then(|| (remote, code_request(directory, unit)))
}

fn unknown_part(unit: &Unit, directory: &Directory) -> Option<(UnitPart, Unresolved)> {
    if let Some(stop) = unit.generated.as_ref().err().or(unit.includes.as_ref().err()) {
        return Some((UnitPart::Generated, stop.clone()));
    }
    let copies_something = !directory.files.is_empty()
        || directory.has_subdirectories
        || matches!(unit.source(), Ok(Some(ModuleSource::Local { .. })));
    match &unit.copy_rules {
        Err(stop) if copies_something => Some((UnitPart::Copied, stop.clone())),
        _ => None,
    }
}

fn find_code(
    loader: &Loader,
    directory: &Directory,
    node: &mut UnitNode,
    source: Option<ModuleSource>,
    is_wanted: bool,
) -> Result<UnitCode, MissingCode> {
    let remote = match source {
        None => return Ok(UnitCode::Own),
        Some(ModuleSource::Local { root, module }) => {
            loader.directory(&module).ok_or(MissingCode::NoLocalFolder)?;
            let root = if module.starts_with(&root) { root } else { root.real_path().unwrap_or(root) };
            return Ok(UnitCode::Local { root, module });
        }
        // Nothing could be written for it, so nothing is downloaded.
        Some(ModuleSource::Remote(_)) if !is_wanted || node.unknown.is_some() => return Err(MissingCode::NotLookedFor),
        Some(ModuleSource::Remote(remote)) => remote,
    };
    match loader.locator.locate(&remote, code_request(directory, &node.unit)).map_err(MissingCode::Remote)? {
        Code::OnDisk { root, module, is_cache, is_branch } => {
            node.is_on_branch = is_branch;
            Ok(UnitCode::Foreign { root, module, is_cache })
        }
        Code::Outline(outline) => {
            node.is_outlined = true;
            outlined(&outline).map(UnitCode::Outline).ok_or(MissingCode::Remote(NoCode::Absent))
        }
    }
}

fn outlined(outline: &str) -> Option<Arc<[ScannedFile]>> {
    let (path, name) = (Path::new("main.tf"), FileName::parse("main.tf")?);
    let file = ConfigFile::parse(path, name.clone(), &Text::new(outline)).ok()?;
    Some([ScannedFile { name, user_file: Arc::new(UserFile::plain(path)), content: Ok(Arc::new(file)) }].into())
}
