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
