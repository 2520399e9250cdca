//! What an imported resource has, and a rebuild from its block would not.

use crate::config::schema::{ArgumentLimits, Shape};
use crate::engine::{Candidate, Planned};
use crate::language::syntax::AttrPath;

/// The provider takes these from its own configuration, which a rebuild has too.
const FROM_THE_PROVIDER: [&str; 3] = ["region", "project", "timeouts"];

pub fn is_imported(Candidate { module, resource, .. }: Candidate, planned: Planned) -> bool {
    // After the apply, the `import` block still tells, and a later plan has the same values.
    planned.instance.is_imported || !planned.instance.is_created() && module.is_imported(resource.address())
}

/// The attributes that have a real value, and keep it if the code does not set them. Any other argument that is left
/// out takes its default, in a rebuild as well.
pub fn kept_in_state(candidate: Candidate, planned: Planned, shape: Shape) -> Vec<AttrPath> {
    let kept = |(name, holds_blocks): (String, bool)| {
        let member = shape.member(&name).filter(|member| !member.is_computed_only())?;
        let path = AttrPath::attribute(&name);
        let is_kept = member.is_optional_and_computed() || holds_blocks || candidate.resource.ignores(&path);
        (is_kept && !FROM_THE_PROVIDER.contains(&name.as_str())).then_some(path)
    };
    planned.plan.filled_attributes(planned.instance).into_iter().filter_map(kept).collect()
}

/// Of those, the ones that the block does not set, and that the provider would take beside what it does set.
pub fn left_out(candidate: Candidate, planned: Planned, shape: Shape) -> Vec<AttrPath> {
    let Candidate { module, resource, .. } = candidate;
    let is_written = |path: &AttrPath| !module.lookup(resource, path).is_empty();
    let limits = ArgumentLimits::of(resource.resource_type());
    let is_ruled_out = |name: &str| {
        let mut arguments = resource.parts().flat_map(|part| part.block().children());
        limits.is_some_and(|limits| {
            limits.is_deprecated(name) || arguments.any(|other| limits.conflicts(name, &other.name()))
        })
    };
    let mut kept = kept_in_state(candidate, planned, shape);
    kept.retain(|path| !is_written(path) && !is_ruled_out(path.root()));
    kept
}
