//! Override files, and the `generate` blocks that carry them, read back as they were written.

use std::path::Path;

use super::editing::EntryRequest;
use super::evaluating::ask;
use super::reference::Meaning;
use crate::config::overrides::{BlockEdits, OverrideEdit, OverrideFile};
use crate::config::terragrunt::GeneratedContents;
use crate::language::address::ResourceAddress;
use crate::language::edit::{ArgumentEdit, BlockEdit, Edits, ListEdit, rewrite};
use crate::language::lifecycle::{LifecycleFlag, protects};
use crate::language::syntax::{AttrPath, Document};
use crate::system::text::Text;

const FILE: &str = "zz_tfsteady_override.tf";
const HANDWRITTEN: &str = "resource \"some_type\" \"name\" {\n  lifecycle {\n    ignore_changes = [tags]\n  }\n}\n";

/// `own` is what the module ignores already, and `unit` must scan and have no `generate` block.
pub fn override_reads_back(unit: &[u8], source: &str, own: &EntryRequest, request: &EntryRequest) {
    let (address, beneath) = (ResourceAddress::new("some_type", "name"), own.paths());
    let added: Vec<_> = request.paths().into_iter().filter(|path| !beneath.contains(path)).collect();
    let empty = OverrideFile::empty(FILE, source).expect("an empty file");
    let mut edit = protection(request);
    edit.merge(ListEdit::adding(&added, request.comment()).into());
    let file = empty
        .edited([OverrideEdit { removed: Vec::new(), address: address.clone(), beneath: beneath.clone(), edit }])
        .expect("an edit");

    let read = OverrideFile::read(Path::new(FILE), &file.text()).expect("the file is ours");
    let declaration = read.declaration(&address).expect("the resource");
    assert!(read.is_for(source), "{}", file.text());
    // An override that only sets a flag leaves the module's list in force.
    let beneath = if added.is_empty() { Vec::new() } else { beneath };
    assert_eq!((read.repeated(declaration), read.added(declaration)), (beneath.clone(), added.clone()));
    assert!(protects(&read.flags(declaration)), "{}", file.text());
    let entry = |path: &AttrPath| Meaning::entry(&path.to_string(), false);
    let lists = Meaning::of(file.text().as_bytes(), false).map(|meaning| meaning.lists);
    assert_eq!(lists, Some(vec![beneath.iter().chain(&added).map(entry).collect()]));

    let created = with_block(&scan(unit), |edits| edits.create(None, "tfsteady", FILE, &empty));
    assert_eq!(generated(&created), empty.text());
    let block = created.blocks("generate").last().expect("the new block").id();
    let updated = with_block(&created, |edits| edits.update(block, &file).expect("an update"));
    assert_eq!(generated(&updated), file.text());
    assert_eq!(*updated.text, *with_block(&scan(unit), |edits| edits.create(None, "tfsteady", FILE, &file)).text);
}

/// An edit inside a heredoc generates the file that the same edit makes outside one.
pub fn handwritten_override_reads_back(request: &EntryRequest) {
    let plain = scan(HANDWRITTEN.as_bytes());
    let mut edit = protection(request);
    edit.merge(ListEdit::adding(&request.paths(), request.comment()).into());
    let edits: Edits = plain.items().map(|resource| (resource.id(), edit.clone())).collect();
    let expected = rewrite(&plain, &edits).expect("an edit");

    let unit = scan(
        format!("generate \"own\" {{\n  path = \"a_override.tf\"\n  contents = <<EOT\n{HANDWRITTEN}EOT\n}}\n")
            .as_bytes(),
    );
    let block = unit.items().next().expect("the block").id();
    let edited = with_block(&unit, |blocks| blocks.edit_handwritten(block, edits).expect("an edit"));
    assert_eq!(generated(&edited), expected.whole());
}

fn protection(request: &EntryRequest) -> BlockEdit {
    BlockEdit::of(LifecycleFlag::PreventDestroy, ArgumentEdit::Set(true.into(), request.comment()))
}

fn scan(bytes: &[u8]) -> Document {
    Document::native(&Text::new(bytes)).expect("the unit scans")
}

fn with_block(unit: &Document, edit: impl FnOnce(&mut BlockEdits)) -> Document {
    let mut edits = BlockEdits::new(unit);
    edit(&mut edits);
    scan(&edits.finish().expect("the block reads back").expect("a change"))
}

/// What the unit's last `generate` block writes, with LF line endings.
fn generated(unit: &Document) -> String {
    let last = ask(Path::new("terragrunt.hcl"), &unit.text, |unit, _| match &unit.generated_files().last()?.contents {
        GeneratedContents::Known(file, _) => Some(file.document.text.whole().replace("\r\n", "\n")),
        GeneratedContents::Unknown | GeneratedContents::Other => None,
    });
    last.flatten().expect("a generate block")
}
