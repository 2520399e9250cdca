//! `include_in_copy` and `exclude_from_copy`: which files Terragrunt copies to the folder that it runs in.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};
use path_clean::PathClean;

use crate::language::eval::{Eval, unknown};
use crate::system::paths::slashed;

#[derive(Debug, Clone, Default)]
pub struct CopyRules {
    included: GlobSet,
    excluded: GlobSet,
}

impl CopyRules {
    pub(super) fn new(included: &[String], excluded: &[String]) -> Eval<Self> {
        let set = |patterns: &[String]| {
            let glob =
                |text: &String| GlobBuilder::new(&slashed(&Path::new(text).clean())).literal_separator(true).build();
            let set = patterns.iter().map(glob).collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
            set.or_else(|error| unknown(error.to_string()))
        };
        Ok(Self { included: set(included)?, excluded: set(excluded)? })
    }

    pub fn has_exclusions(&self) -> bool {
        !self.excluded.is_empty()
    }

    /// Whether `file` is copied along with `folder`, the unit's own or a local source.
    pub fn copies(&self, folder: &Path, file: &Path) -> bool {
        let Ok(inside) = file.strip_prefix(folder) else { return true };
        let is_hidden = inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_included = || inside.ancestors().any(|part| part != Path::new("") && self.included.is_match(part));
        !self.excludes(folder, inside) && (!is_hidden || is_included())
    }

    /// Terragrunt compares text, so a pattern that finds `a.tf` also leaves out `a.tf.json`.
    fn excludes(&self, folder: &Path, inside: &Path) -> bool {
        if self.excluded.is_empty() {
            return false;
        }
        let text = slashed(inside);
        let mut starts = text.char_indices().map(|(at, character)| &text[..at + character.len_utf8()]);
        // The file itself may be one that is yet to be written.
        starts.any(|start| self.excluded.is_match(start) && (inside.starts_with(start) || folder.join(start).exists()))
    }
}
