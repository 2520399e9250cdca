//! Whether a path exists on a resource. An unknown one in `ignore_changes` fails validation.

use std::path::Path;
use std::sync::Arc;

use super::lookup::{Lookup, Matched};
use super::module::Module;
use super::resource::Resource;
use super::spelling::Spelling;
use crate::config::schema::{Index, Refusal, Shape, ShapeKind};
use crate::config::version::VersionRange;
use crate::language::eval::Value;
use crate::language::syntax::{AttrPath, Step};
use crate::system::problem::nearest;

pub const META_ARGUMENTS: [&str; 8] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "dynamic"];

#[derive(Debug)]
pub enum Evidence {
    Exists,
    Refused(Refusal),
    /// The path names a key of this value. If that is an object, the entry would ignore all of it.
    MayBeObject(AttrPath),
    /// No schema covers the type, and the block does not set the path.
    None,
}

/// What would put a refused path right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Repair {
    /// The type has an attribute of this name.
    Rename(String),
    Respell(AttrPath),
    NameEachKey,
    PassSchema,
    LeaveOut,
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
        let all = (0..provider.indexes.len()).map(move |position| provider.indexes[position]);
        all.filter(move |index| index.may_be_in_use(versions))
    }

    /// Whether there is an index of the resource's provider, if perhaps not of the version in use.
    pub fn is_provider_indexed(&self, resource: &Resource) -> bool {
        self.indexes(resource, Some(VersionRange::ANY)).next().is_some()
    }

    /// Whether only the index speaks for the type, and every version that may be in use is newer than that.
    pub fn is_newer_than_index(&self, resource: &Resource) -> bool {
        let versions = self.provider(resource).versions;
        let is_older = |index: &Index| !VersionRange::up_to(index.version).overlaps(versions);
        self.surroundings.schemas.supplied(resource.resource_type()).is_none()
            && self.indexes(resource, None).next().is_some_and(is_older)
    }

    pub fn shape(&self, resource: &Resource) -> Option<Shape<'a>> {
        let indexed = || self.indexes(resource, None).find_map(|index| index.shape(resource.resource_type()));
        self.surroundings.schemas.supplied(resource.resource_type()).or_else(indexed)
    }

    pub fn evidence(&self, resource: &Resource<'a>, path: &AttrPath) -> Evidence {
        let evidence = self.existence(resource, path);
        let has_star = |step: &Step| matches!(step, Step::Key(key) if key.contains('*'));
        match evidence {
            Evidence::Refused(_) => evidence,
            _ if path.steps().iter().any(has_star) && !self.sets(resource, path) => {
                Evidence::Refused(Refusal::WildcardKey(path.clone()))
            }
            _ => self.misspelling(resource, path).unwrap_or(evidence),
        }
    }

    /// Whether the block visibly writes something at the path.
    pub fn sets(&self, resource: &Resource<'a>, path: &AttrPath) -> bool {
        self.lookup(resource, path).iter().any(|found| !matches!(found.what, Matched::Opaque(_)))
    }

    /// What is wrong with a path into an attribute that takes any type.
    pub fn misspelling(&self, resource: &Resource<'a>, path: &AttrPath) -> Option<Evidence> {
        if path.steps().len() == 1 || !self.takes_any_type(resource, path.root()) {
            return None;
        }
        match self.spelling(resource, path) {
            Spelling::Right => None,
            Spelling::Wrong(refusal) => Some(Evidence::Refused(refusal)),
            Spelling::Unclear(value) => Some(Evidence::MayBeObject(value)),
        }
    }

    pub fn takes_any_type(&self, resource: &Resource, attribute: &str) -> bool {
        let resource_type = resource.resource_type();
        // An attribute does not change its kind between versions, so any index will do.
        let indexed = || self.indexes(resource, Some(VersionRange::ANY)).find_map(|index| index.shape(resource_type));
        match self.shape(resource).or_else(indexed) {
            Some(shape) => shape.member(attribute).is_some_and(|member| matches!(member.shape.form(), ShapeKind::Any)),
            None => matches!(
                (resource_type, attribute),
                ("terraform_data", "input" | "triggers_replace") | ("azapi_resource" | "azapi_update_resource", "body")
            ),
        }
    }

    fn existence(&self, resource: &Resource<'a>, path: &AttrPath) -> Evidence {
        if META_ARGUMENTS.contains(&path.root()) {
            return Evidence::Refused(Refusal::MetaArgument(path.prefix(1)));
        }
        if let Some(shape) = self.surroundings.schemas.supplied(resource.resource_type()) {
            return shape.follow(path).map_or_else(Evidence::Refused, |_| Evidence::Exists);
        }
        // The entry has to validate for every configuration that uses the module.
        let provider = self.provider(resource);
        let mut each =
            provider.by_configuration.iter().map(|versions| self.indexed_evidence(resource, path, *versions));
        each.find(|evidence| !matches!(evidence, Evidence::Exists)).unwrap_or(Evidence::Exists)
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
            None if self.takes_any_type(resource, path.root()) && self.sets(resource, path) => Evidence::Exists,
            None => Evidence::None,
        }
    }

    /// A file that cannot be read, if a constraint in it could rule out the majors that have the path.
    pub fn unread_constraints(&self, resource: &Resource<'a>, path: &AttrPath) -> Option<Arc<Path>> {
        let (file, versions) = self.provider(resource).unread.clone()?;
        let lacks_it = |index: &Index| {
            let in_major = versions.intersection(index.version.whole_major());
            !matches!(self.indexed_evidence(resource, path, in_major), Evidence::Exists)
        };
        let is_supplied = self.surroundings.schemas.supplied(resource.resource_type()).is_some();
        (!is_supplied && self.indexes(resource, Some(versions)).any(lacks_it)).then_some(file)
    }

    /// Whether the block writes the first `length` steps of `path`, and the rest can follow from
    /// them. Only a map's key can: the text of a block does not tell a list from a set.
    fn block_shows(&self, resource: &Resource<'a>, path: &AttrPath, length: usize) -> bool {
        let written = self.lookup(resource, &path.prefix(length));
        written.iter().any(|found| match (&path.steps()[length..], &found.what) {
            (_, Matched::Opaque(_)) | ([_, ..], Matched::Block(_)) => false,
            ([], _) => true,
            ([Step::Key(_)], _) => !matches!(self.values.value(found), Value::List(_)),
            _ => false,
        })
    }

    /// Whether a refusal holds whichever version is in use, and not just for the one indexed.
    pub fn is_certainly_refused(&self, resource: &Resource<'a>, path: &AttrPath) -> bool {
        if !matches!(self.existence(resource, path), Evidence::Refused(_)) {
            return matches!(self.evidence(resource, path), Evidence::Refused(_));
        }
        let provider = self.provider(resource);
        let refuses =
            |index: &&Index| index.shape(resource.resource_type()).is_none_or(|shape| shape.follow(path).is_err());
        let is_no_newer = |index: &&Index| {
            index.version.whole_major().intersection(VersionRange::up_to(index.version)).includes(provider.versions)
        };
        let indexes: Vec<_> = self.indexes(resource, Some(VersionRange::ANY)).collect();
        self.surroundings.schemas.supplied(resource.resource_type()).is_some()
            || !provider.source.name.ends_with("-beta")
                && (indexes.iter().all(refuses) || indexes.iter().any(is_no_newer))
    }

    /// What Terraform ignores for an entry. `tags.Owner` on a map ignores nothing, and `input["size"]` on an object all of it.
    pub fn really_ignored(&self, resource: &Resource<'a>, entry: &AttrPath) -> Option<AttrPath> {
        match self.evidence(resource, entry) {
            Evidence::Refused(Refusal::MetaArgument(_)) => None,
            Evidence::Refused(Refusal::KeyOfObject { whole, .. }) => Some(whole),
            Evidence::Refused(Refusal::Misspelt { right, .. }) => {
                let position = entry.steps().iter().zip(right.steps()).position(|(written, right)| written != right)?;
                matches!(entry.steps()[position], Step::Key(_)).then(|| entry.prefix(position))
            }
            Evidence::Refused(_) if self.is_certainly_refused(resource, entry) => None,
            _ => Some(entry.clone()),
        }
    }

    /// It never names an entry that would be needless.
    pub fn repair(&self, resource: &Resource, refusal: &Refusal) -> Repair {
        let repair = self.nearest_repair(resource, refusal);
        let right = match (&repair, refusal) {
            (Repair::Respell(right), _) => right.clone(),
            (Repair::Rename(name), Refusal::Missing(path)) if path.steps().len() > 1 => {
                path.prefix(path.steps().len() - 1).join([Step::Attr(name.clone())])
            }
            (Repair::Rename(name), _) => AttrPath::attribute(name),
            _ => return repair,
        };
        let is_computed =
            matches!(self.shape(resource).map(|shape| shape.follow(&right)), Some(Err(Refusal::ComputedOnly(_))));
        if is_computed || resource.ignores(&right) { Repair::LeaveOut } else { repair }
    }

    fn nearest_repair(&self, resource: &Resource, refusal: &Refusal) -> Repair {
        match refusal {
            Refusal::Missing(path) => {
                let name = path.steps().last().and_then(Step::name).unwrap_or_default();
                let siblings = self.shape(resource).into_iter().flat_map(|shape| shape.siblings(path));
                nearest(name, siblings).map_or(Repair::PassSchema, |name| Repair::Rename(name.to_owned()))
            }
            Refusal::ComputedOnly(_) | Refusal::MetaArgument(_) => Repair::LeaveOut,
            Refusal::WildcardKey(_) => Repair::NameEachKey,
            Refusal::InsideSet { whole: right }
            | Refusal::NoSuchPart { whole: right, .. }
            | Refusal::KeyOfObject { whole: right, .. }
            | Refusal::Misspelt { right, .. } => Repair::Respell(right.clone()),
        }
    }
}
