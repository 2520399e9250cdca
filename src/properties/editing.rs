//! Edits do what was asked for and nothing else, and can be undone.

use indexmap::IndexSet;

use super::reference::{self, Meaning};
use super::scanning::config_file;
use crate::config::terraform::{ConfigFile, Declaration};
use crate::language::edit::{ArgumentEdit, BlockEdit, Comment, Edits, ListEdit, aligned, apply, preview, rewrite};
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};
use crate::language::syntax::{AttrPath, Item, Kind, Lexer, Step};
use crate::system::text::Text;

/// What `add` and `remove` are asked for.
#[derive(Debug, Clone)]
pub struct EntryRequest {
    /// Each is ignored as `labels["KEY"]`.
    pub keys: Vec<String>,
    pub reason: Option<String>,
}

impl EntryRequest {
    pub(super) fn paths(&self) -> Vec<AttrPath> {
        let keys: IndexSet<_> = self.keys.iter().cloned().collect();
        keys.into_iter().map(|key| AttrPath::attribute("labels").join([Step::Key(key)])).collect()
    }

    pub(super) fn comment(&self) -> Option<Comment> {
        self.reason.as_deref().map(|reason| Comment::new(reason, None))
    }

    fn edits(&self, file: &ConfigFile) -> Edits {
        let edit = |resource: &Declaration| {
            let missing: Vec<_> = self.paths().into_iter().filter(|path| !resource.covers(path)).collect();
            (!missing.is_empty()).then(|| (resource.block, ListEdit::adding(&missing, self.comment()).into()))
        };
        file.resources.iter().filter_map(edit).collect()
    }
}

/// Returns whether both parsers read the file.
pub fn add_then_remove(bytes: &[u8], is_json: bool, request: &EntryRequest) -> bool {
    let Some(old) = read_by_both(bytes, is_json) else { return false };
    let additions = request.edits(&old);
    let new = edited(&old, &additions);

    assert!(request.edits(&new).is_empty(), "a second run is not quiet:\n{}", shown(&new));

    let undo = |(before, after): (&Declaration, &Declaration)| {
        let is_new = |path: &AttrPath| !before.list.paths().any(|old| old == path);
        let added: Vec<_> = after.list.paths().enumerate().filter(|(_, path)| is_new(path)).map(|(at, _)| at).collect();
        (!added.is_empty()).then(|| (after.block, ListEdit::dropping(added).into()))
    };
    let restored = edited(&new, &old.resources.iter().zip(&new.resources).filter_map(undo).collect());
    assert_undone(&old, &additions, &new, &restored);
    true
}

fn assert_undone(old: &ConfigFile, additions: &Edits, new: &ConfigFile, restored: &ConfigFile) {
    let is_json = old.name.is_json;
    let mut rest = visible(&new.document.text);
    assert!(visible(&old.document.text).all(|byte| rest.any(|kept| kept == byte)), "text is lost:\n{}", shown(new));
    let versions = || format!("\n--- old\n{}\n--- new\n{}\n--- restored\n{}", shown(old), shown(new), shown(restored));
    let (before, after) = (&old.document.text, &restored.document.text);
    assert!(signatures(after) <= signatures(before), "a comment is left behind:{}", versions());
    let mut resources = additions.keys().map(|&block| old.document.item(block));
    if resources.all(|resource| keeps_its_shape(resource) && !has_comment_above_nothing(resource)) {
        // Lines that an edit happened to line up cannot be told from lines that a person lined up.
        let is_realigned = || !is_json && *aligned(before) != **before && *aligned(before) == *aligned(after);
        assert!(**before == **after || is_realigned(), "remove does not undo add:{}", versions());
    }
}

/// Sets the flags on every resource, and then takes out those that are new. Returns whether both parsers read the file.
pub fn set_then_unset(bytes: &[u8], is_json: bool, set: &LifecycleFlags, reason: Option<&str>) -> bool {
    let Some(old) = read_by_both(bytes, is_json) else { return false };
    let edits = |file: &ConfigFile, edit: &dyn Fn(&Declaration, LifecycleFlag, bool) -> Option<ArgumentEdit>| {
        let mut edits = Edits::new();
        for (resource, before) in file.resources.iter().zip(&old.resources) {
            for (flag, each) in set.iter().filter_map(|(&flag, &value)| Some((flag, edit(before, flag, value)?))) {
                edits.entry(resource.block).or_default().merge(BlockEdit::of(flag, each));
            }
        }
        edits
    };
    let had = |resource: &Declaration, flag| old.flags(resource).any(|(own, _)| own == flag);
    let comment = reason.map(|reason| Comment::new(reason, None));
    let additions = edits(&old, &|_, _, value| Some(ArgumentEdit::Set(value.into(), comment.clone())));
    let new = edited(&old, &additions);
    let is_set =
        |resource| set.iter().all(|(&flag, &value)| new.flags(resource).any(|each| each == (flag, Some(value))));
    assert!(new.resources.iter().all(is_set), "a second run is not quiet:\n{}", shown(&new));
    let restored =
        edited(&new, &edits(&new, &|resource, flag, _| (!had(resource, flag)).then_some(ArgumentEdit::Unset)));
    if !old.resources.iter().any(|resource| set.keys().any(|&flag| had(resource, flag))) {
        assert_undone(&old, &additions, &new, &restored);
    }
    // Also what was there before can be taken out.
    edited(&new, &edits(&new, &|_, _, _| Some(ArgumentEdit::Unset)));
    true
}

/// Drops the entries whose bit is set in `dropped`, and respells those whose bit is in `respelled`.
/// Returns whether both parsers read the file.
pub fn drop_and_respell(bytes: &[u8], is_json: bool, dropped: u8, respelled: u8) -> bool {
    let Some(old) = read_by_both(bytes, is_json) else { return false };
    let edit = |resource: &Declaration| {
        let chosen = |bits: u8| (0..resource.list.entries().len()).filter(move |index| bits >> (index % 8) & 1 == 1);
        let mut edit = ListEdit::dropping(chosen(dropped));
        edit.respelled.extend(chosen(respelled & !dropped).map(|index| (index, format!("respelled[{index}]"))));
        chosen(dropped | respelled).next().map(|_| (resource.block, edit.into()))
    };
    edited(&old, &old.resources.iter().filter_map(edit).collect());
    true
}

/// For a fuzzer, whose input is only the file: its bytes choose the edits too.
#[cfg(fuzzing)]
pub fn edit_somehow(bytes: &[u8], is_json: bool) {
    let choice = bytes.iter().fold(0u8, |sum, &byte| sum.wrapping_add(byte));
    let keys = ["a", "b, c", "d"].into_iter().take(1 + usize::from(choice % 3)).map(str::to_owned).collect();
    if add_then_remove(bytes, is_json, &EntryRequest { keys, reason: (choice % 2 == 0).then(|| "Why.".to_owned()) }) {
        drop_and_respell(bytes, is_json, choice, bytes.len() as u8);
        let set = LifecycleFlag::ALL
            .into_iter()
            .skip(usize::from(choice / 2 % 2))
            .map(|flag| (flag, choice % 5 > 1))
            .collect();
        set_then_unset(bytes, is_json, &set, (choice % 2 == 0).then_some("Why."));
        super::setting::add_then_remove_items(bytes, is_json, &serde_json::json!({ "a": ["${b}"] }));
    }
}

pub(super) fn read_by_both(bytes: &[u8], is_json: bool) -> Option<ConfigFile> {
    let file = config_file(bytes, is_json)?;
    Meaning::of(bytes, is_json)?;
    (!is_json || !reference::repeats_a_key(bytes, &reference::json(bytes)?)).then_some(file)
}

/// Makes the edits, and checks that the result means the old file with exactly these.
fn edited(old: &ConfigFile, edits: &Edits) -> ConfigFile {
    let (document, is_json) = (&old.document, old.name.is_json);
    let rewritten =
        |edits: &Edits| rewrite(document, edits).unwrap_or_else(|_| panic!("refused: {edits:?}\n{}", shown(old)));
    let text = rewritten(edits);
    let versions = || format!("\n--- old\n{}\n--- new\n{}", shown(old), text.whole());

    let mut expected = Meaning::of(&document.text, is_json).expect("the old file was read");
    for ((resource, list), flags) in old.resources.iter().zip(&mut expected.lists).zip(&mut expected.flags) {
        let Some(edit) = edits.get(&resource.block) else { continue };
        for (argument, edit) in edit.iter() {
            match edit {
                ArgumentEdit::Set(value, _) => {
                    flags.insert(argument.name.to_string(), value.to_string());
                }
                ArgumentEdit::Unset => {
                    flags.remove(&*argument.name);
                }
                ArgumentEdit::List(_) => {}
            }
        }
        let Some(edit) = edit.list() else { continue };
        edit.respelled.iter().for_each(|(&index, entry)| list[index] = Meaning::entry(entry, is_json));
        for &index in edit.dropped.iter().rev() {
            list.remove(index);
        }
        list.extend(edit.additions.iter().flat_map(|each| &each.entries).map(|entry| Meaning::entry(entry, is_json)));
    }
    let unordered = |mut meaning: Meaning| {
        meaning.lists.iter_mut().for_each(|list| list.sort_by_cached_key(|entry| format!("{entry:?}")));
        meaning
    };
    assert!(
        Meaning::of(&text, is_json).map(unordered) == Some(unordered(expected)),
        "the meaning is not the intended one:{}",
        versions()
    );

    for (&block, edit) in edits {
        let offered = apply(&document.text, preview(document.item(block), edit).into_iter().collect());
        let made = rewritten(&Edits::from([(block, edit.clone())]));
        let [offered, made] = [offered, made].map(|text| text.whole().into_owned());
        assert!(
            offered == made,
            "the preview differs:\n--- old\n{}\n--- preview\n{offered}\n--- made\n{made}",
            shown(old)
        );
    }
    config_file(&text, is_json).unwrap_or_else(|| panic!("the result cannot be read:{}", versions()))
}

/// Whether `add` need open no one-line block, and `remove` will find no empty list or block to take away.
fn keeps_its_shape(resource: Item) -> bool {
    let text = &resource.document.text;
    let is_open = |block: Item| {
        let first = block.children().next().map_or(block.body().end, |child| child.span().start);
        let mut tokens = Lexer::new(text, block.body().start..first);
        resource.document.is_json() || tokens.any(|token| token.kind == Kind::Newline)
    };
    let has_entries = |argument: Item| argument.list().is_some_and(|list| !list.elements.is_empty());
    is_open(resource)
        && resource.blocks("lifecycle").all(|lifecycle| {
            is_open(lifecycle)
                && lifecycle.children().next().is_some()
                && lifecycle.argument("ignore_changes").is_none_or(has_entries)
        })
}

/// A comment of ours with nothing below it is taken for the reason of what is added there, and is removed with it.
fn has_comment_above_nothing(resource: Item) -> bool {
    let text = &resource.document.text;
    resource.document.comments(resource.body()).any(|comment| {
        let mut below = Lexer::new(text, comment.end..text.len()).map(|token| token.kind);
        let next = below.find(|kind| !kind.is_comment() && *kind != Kind::Newline);
        text.str(comment).contains("(tfsteady") && matches!(next, Some(Kind::Close(_)))
    })
}

fn visible(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.iter().filter(|byte| !byte.is_ascii_whitespace())
}

fn signatures(text: &Text) -> usize {
    memchr::memmem::find_iter(text, "(tfsteady").count()
}

fn shown(file: &ConfigFile) -> String {
    String::from_utf8_lossy(&file.document.text).into_owned()
}
