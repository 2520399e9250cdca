//! The bundled table of well-known modules, for a unit whose code is nowhere on disk.

use std::path::Path;
use std::sync::LazyLock;

use super::source::Remote;
use crate::config::version::{Version, VersionRange};
use crate::language::syntax::{Document, Item};
use crate::system::text::Text;

static TABLE: LazyLock<Option<Document>> =
    LazyLock::new(|| Document::native(&Text::new(include_str!("known_modules.hcl"))).ok());

/// The module's resources, as HCL.
pub(super) fn outline(remote: &Remote) -> Option<String> {
    let revision = remote.revision()?;
    let is_release = !revision.contains(['-', '+']) && revision.matches('.').count() == 2;
    if !is_release || remote.subdirectory != Path::new(".") {
        return None;
    }
    let version = VersionRange::exactly(Version::parse(&revision)?);
    let field = |block: Item, name| block.argument(name)?.string();
    let describes = |block: &Item| {
        let is_module = match remote.registry_address() {
            Some(address) => {
                let address =
                    address.trim_start_matches("registry.terraform.io/").trim_start_matches("registry.opentofu.org/");
                block.label(0).is_some_and(|label| label.eq_ignore_ascii_case(address))
            }
            None => field(*block, "repository").is_some_and(|known| known.eq_ignore_ascii_case(&remote.repository())),
        };
        is_module
            && field(*block, "versions")
                .and_then(|text| VersionRange::parse(&text))
                .is_some_and(|range| range.includes(version))
    };
    field(TABLE.as_ref()?.blocks("module").find(describes)?, "outline")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_of_the_table_parses() {
        use crate::config::terraform::{ConfigFile, FileName};

        let table = TABLE.as_ref().expect("known_modules.hcl is not valid HCL");
        assert!(table.items().count() > 0);
        for block in table.items() {
            let field = |name| block.argument(name).and_then(Item::string).unwrap_or_else(|| panic!("no {name}"));
            assert!(block.is_named("module") && block.label_count() == 1 && !field("repository").is_empty());
            assert!(VersionRange::parse(&field("versions")).is_some(), "{}", field("versions"));
            let (name, outline) = (FileName::parse("main.tf").unwrap(), Text::new(field("outline")));
            assert!(!ConfigFile::parse(Path::new("main.tf"), name, &outline).unwrap().resources.is_empty());
        }
    }
}
