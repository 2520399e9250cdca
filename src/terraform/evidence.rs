//! Whether a path exists on a resource. An unknown one in `ignore_changes` fails validation.

use super::lookup::What;
use super::module::Module;
use super::resource::Resource;
use crate::problem::suggest;
use crate::schema::{self, Index, Refusal, Shape};
use crate::syntax::{AttrPath, Step};
use crate::version::VersionRange;

const META_ARGUMENTS: [&str; 8] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "dynamic"];

#[derive(Debug)]
pub enum Evidence {
    Exists,
    Refused(Refusal),
    /// No schema covers the type, and the block does not set the path.
    None,
}

impl<'a> Module<'a> {
    /// The bundled indexes that may speak for the resource, newest first.
    fn indexes(
        &self,
        resource: &Resource,
        versions: Option<VersionRange>,
    ) -> impl Iterator<Item = &'static Index> + use<> {
        let provider = self.provider(resource);
        let versions = versions.unwrap_or(provider.versions);
        let speaks =
            move |index: &&Index| provider.is_hashicorps && index.provider == provider.name.trim_end_matches("-beta");
        schema::indexes(versions).filter(speaks)
    }

    /// Whether there is an index of the resource's provider, if perhaps not of the version in use.
    pub fn is_provider_indexed(&self, resource: &Resource) -> bool {
        self.indexes(resource, Some(VersionRange::ANY)).next().is_some()
    }

    pub fn shape(&self, resource: &Resource) -> Option<Shape<'a>> {
        let indexed = || self.indexes(resource, None).find_map(|index| index.shape(resource.resource_type()));
        self.surroundings.schemas.supplied(resource.resource_type()).or_else(indexed)
    }

    pub fn evidence(&self, resource: &Resource<'a>, path: &AttrPath) -> Evidence {
        if META_ARGUMENTS.contains(&path.root()) {
            return Evidence::Refused(Refusal::MetaArgument(path.prefix(1)));
        }
        if let Some(shape) = self.surroundings.schemas.supplied(resource.resource_type()) {
            return shape.follow(path).map_or_else(Evidence::Refused, |_| Evidence::Exists);
        }
        // The entry has to validate for every root that uses the module.
        let provider = self.provider(resource);
        let mut by_root = provider.by_root.iter().map(|versions| self.indexed_evidence(resource, path, *versions));
        by_root.find(|evidence| !matches!(evidence, Evidence::Exists)).unwrap_or(Evidence::Exists)
    }

    fn indexed_evidence(&self, resource: &Resource<'a>, path: &AttrPath, versions: VersionRange) -> Evidence {
        let shape = self.indexes(resource, Some(versions)).find_map(|index| index.shape(resource.resource_type()));
        match shape.map(|shape| shape.follow(path)) {
            Some(Ok(_)) => Evidence::Exists,
            // The provider in use may be newer or older than the index.
            Some(Err(Refusal::Missing(at) | Refusal::ComputedOnly(at)))
                if self.block_shows(resource, path, at.steps().len()) =>
            {
                Evidence::Exists
            }
            Some(Err(refusal)) => Evidence::Refused(refusal),
            None if self.block_shows(resource, path, 1) => Evidence::Exists,
            None => Evidence::None,
        }
    }

    /// Notes if the majors that are possible disagree about a path that is to be written.
    pub fn note_reliance_on(&self, resource: &Resource, path: &AttrPath) {
        let mut answers = self
            .indexes(resource, None)
            .filter_map(|index| Some(index.shape(resource.resource_type())?.follow(path).is_ok()));
        if answers.next().is_some_and(|newest| answers.any(|older| older != newest)) {
            self.has_guessed_version.set(true);
        }
    }

    /// Whether the block writes the first `length` steps of `path`, and the rest can follow from
    /// them. Only a map's key can: the text of a block does not tell a list from a set.
    fn block_shows(&self, resource: &Resource<'a>, path: &AttrPath, length: usize) -> bool {
        let written = self.lookup(resource, &path.prefix(length));
        written.iter().any(|found| match (&path.steps()[length..], &found.what) {
            (_, What::Opaque) | ([_, ..], What::Block(_)) => false,
            ([], _) => true,
            ([Step::Key(_)], _) => self.value(found).is_none_or(|value| !value.is_array()),
            _ => false,
        })
    }

    /// Whether a refusal holds whichever version is in use, and not just for the one indexed.
    pub fn is_certainly_refused(&self, resource: &Resource, path: &AttrPath) -> bool {
        let provider = self.provider(resource);
        let refuses =
            |index: &&Index| index.shape(resource.resource_type()).is_none_or(|shape| shape.follow(path).is_err());
        let is_no_newer = |index: &&Index| {
            index.version.whole_major().intersection(VersionRange::up_to(index.version)).includes(provider.versions)
        };
        let indexes: Vec<_> = self.indexes(resource, Some(VersionRange::ANY)).collect();
        self.surroundings.schemas.supplied(resource.resource_type()).is_some()
            || !provider.name.ends_with("-beta") && (indexes.iter().all(refuses) || indexes.iter().any(is_no_newer))
    }

    /// What to do about a refusal.
    pub fn advice(&self, resource: &Resource, refusal: &Refusal) -> String {
        match refusal {
            Refusal::Missing(path) => {
                let name = path.steps().last().and_then(Step::name).unwrap_or_default();
                let siblings = self.shape(resource).into_iter().flat_map(|shape| shape.siblings(path));
                suggest(name, siblings, "If your provider version has it, pass its schema with --schema.")
            }
            Refusal::ComputedOnly(_) | Refusal::MetaArgument(_) => "Leave it out.".to_owned(),
            Refusal::InsideSet { whole: right }
            | Refusal::NoSuchPart { whole: right, .. }
            | Refusal::Misspelt { right, .. } => {
                format!("Write {right}.")
            }
        }
    }
}
