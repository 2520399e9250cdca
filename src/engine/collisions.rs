//! With `create_before_destroy`, the old and the new object exist at once, so they cannot share a name.

use super::candidate::Candidate;
use super::log::{Log, NoteKind};
use super::proposal::Proposal;
use crate::config::terraform::{Lookup, PathMatch, changes_in_every_plan};
use crate::language::eval::{Mention, Value};
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;

/// The types whose name is in another argument than `name`.
const NAMED_OTHERWISE: [(&str, &str); 13] = [
    ("aws_rds_cluster_instance", "identifier"),
    ("aws_redshift_cluster", "cluster_identifier"),
    ("aws_opensearch_domain", "domain_name"),
    ("aws_db_instance", "identifier"),
    ("aws_rds_cluster", "cluster_identifier"),
    ("aws_s3_bucket", "bucket"),
    ("aws_lambda_function", "function_name"),
    ("aws_elasticache_replication_group", "replication_group_id"),
    ("aws_elasticache_cluster", "cluster_id"),
    ("aws_eks_node_group", "node_group_name"),
    ("aws_key_pair", "key_name"),
    ("google_bigquery_dataset", "dataset_id"),
    ("google_secret_manager_secret", "secret_id"),
];

/// Their `name` is only a label.
const NOT_UNIQUE: [&str; 5] = [
    "aws_api_gateway_rest_api",
    "aws_apigatewayv2_api",
    "aws_cognito_user_pool",
    "aws_cognito_user_pool_client",
    "aws_route53_zone",
];

pub fn note_collision(candidate: Candidate, proposals: &[Proposal], log: &mut Log) {
    let creates_first = |proposal: &Proposal| {
        proposal.adds_something() && proposal.lifecycle.set.get(&LifecycleFlag::CreateBeforeDestroy) == Some(&true)
    };
    let Candidate { module, resource, .. } = candidate;
    if !proposals.iter().any(creates_first) || NOT_UNIQUE.contains(&resource.resource_type()) {
        return;
    }
    let own = NAMED_OTHERWISE.iter().find(|(resource_type, _)| *resource_type == resource.resource_type());
    let argument = own.map_or("name", |(_, argument)| argument);
    // A name that comes from another resource, such as a random suffix, may change with each replacement.
    let may_change = |mention: &Mention| match mention {
        Mention::Resource { .. } => true,
        other => changes_in_every_plan(other),
    };
    let is_fixed = |found: &PathMatch| {
        let (value, mentions) = (module.values.value(found), module.values.mentions(found));
        value != Value::Null && !mentions.all().any(may_change)
    };
    if module.lookup(resource, &AttrPath::attribute(argument)).iter().any(is_fixed) {
        let kind = NoteKind::NamesCollide { address: resource.address().clone(), argument };
        log.note(Some(candidate.place()), kind);
    }
}
