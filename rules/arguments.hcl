# Arguments that a provider accepts, and that do not do what they seem to. These rules advise: the cure is a change
# to the code, and not an entry.

rule "aws-instance-security-group-ids" {
  level     = "auto"
  resources = ["aws_instance"]
  when      = surely(from_attribute(security_groups, "*aws_*security_group.id") || matches(security_groups, "^sg-"))

  reason   = "Group ids in security_groups replace the instance in every plan."
  cause    = "security_groups takes names, and only in the default VPC. An instance starts with ids there too, but the provider reads them back into vpc_security_group_ids. So the argument always differs, and it forces a replacement."
  cure     = "Rename the argument to vpc_security_group_ids. The instance then stays as it is."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/5591",
    "https://github.com/hashicorp/terraform/issues/6996",
  ]
}

rule "aws-parameter-overwrites-live-value" {
  level     = "auto"
  resources = ["aws_ssm_parameter"]
  when      = surely(overwrite == true && (ignored(value) && set(value) || ignored(insecure_value) && set(insecure_value)))
  about     = [overwrite]

  reason   = "Creating this parameter overwrites a live value with its placeholder."
  cause    = "ignore_changes does nothing when a resource is created. If the parameter exists but is not in the state, as after a rename or a lost state, overwrite = true replaces its real value without an error."
  cure     = "Take out overwrite = true, so that creating it fails if the parameter exists. Bring an existing one into the state with an import block."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/021e60b20cb7/internal/service/ssm/parameter.go",
    "https://github.com/hashicorp/terraform-provider-aws/issues/1481",
  ]
}

rule "aws-route-gateway-kind" {
  level = "auto"

  case {
    resources = ["aws_route"]
    when = surely(
      from_attribute(gateway_id, "*aws_nat_gateway.id") ||
      from_attribute(gateway_id, "*aws_ec2_transit_gateway.id") ||
      matches(gateway_id, "^(nat|tgw)-")
    )
    about = [gateway_id, nat_gateway_id, transit_gateway_id]
  }

  case {
    resources = ["aws_route_table", "aws_default_route_table"]
    when = surely(
      from_attribute(route.gateway_id, "*aws_nat_gateway.id") ||
      from_attribute(route.gateway_id, "*aws_ec2_transit_gateway.id") ||
      matches(route.gateway_id, "^(nat|tgw)-")
    )
    about = [route]
  }

  reason   = "gateway_id holds the id of a NAT gateway or a transit gateway."
  cause    = "EC2 takes such an id as gateway_id, but reports it as nat_gateway_id or transit_gateway_id. So every plan changes the route again."
  cure     = "Rename the argument to nat_gateway_id or transit_gateway_id."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/31124",
    "https://github.com/hashicorp/terraform-provider-aws/issues/1239",
    "https://github.com/pulumi/pulumi-aws/issues/1574",
  ]
}

rule "aws-instance-kms-key-id" {
  level     = "auto"
  resources = ["aws_instance"]
  when = surely(
    from_attribute(root_block_device[0].kms_key_id, "aws_kms_key.id") ||
    from_attribute(root_block_device[0].kms_key_id, "aws_kms_key.key_id") ||
    from_attribute(root_block_device[0].kms_key_id, "*aws_kms_alias.target_key_id") ||
    matches(root_block_device[0].kms_key_id, "^[0-9a-f]+-[0-9a-f-]+$")
  )

  reason   = "A key's id in place of its ARN replaces the instance in every plan."
  cause    = "EC2 takes the id of the key for the root volume, but reports its ARN. The two never match, and the argument forces a replacement."
  cure     = "Pass the key's ARN: arn of an aws_kms_key, or target_key_arn of an aws_kms_alias. The instance then stays as it is."
  versions = "all aws versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/issues/13761"]
}

rule "aws-object-etag-with-kms" {
  level     = "auto"
  resources = ["aws_s3_object", "aws_s3_bucket_object"]
  about     = [etag]

  case {
    when = set(etag) && surely(server_side_encryption == "aws:kms")
  }

  # Of a block with several buckets, only some may have that default.
  case {
    when = set(etag) && surely(!set(server_side_encryption) && refers_to("aws_s3_bucket", bucket,
      !set(for_each) && (!set(count) || count == 1) && companion(
        "aws_s3_bucket_server_side_encryption_configuration", bucket,
        rule.apply_server_side_encryption_by_default.sse_algorithm == "aws:kms"
      )
    ))
  }

  reason   = "The etag of an object that KMS encrypts is not its MD5 sum."
  cause    = "S3 gives such an object an etag of its own, which never equals the sum in the code. So every plan uploads the object again."
  cure     = "Rename the argument to source_hash, which the provider keeps in the state and does not compare with S3."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/pull/11522",
    "https://github.com/jupyter-infra/jupyter-deploy/issues/240",
  ]
}

rule "aws-eks-launch-template-alias" {
  level     = "auto"
  resources = ["aws_eks_node_group"]
  when      = surely(contains(["$Latest", "$Default"], launch_template[0].version))

  reason   = "EKS reports the number of the version, never $Latest or $Default."
  cause    = "EKS takes the alias, and stores the number that it stands for. So every plan updates the node group again."
  cure     = "Use latest_version or default_version of the aws_launch_template."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/07e0d0b940f5/website/docs/r/eks_node_group.html.markdown",
    "https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1446",
  ]
}

rule "aws-cloudfront-ttl-beside-cache-policy" {
  level     = "auto"
  resources = ["aws_cloudfront_distribution"]
  when      = surely(set(default_cache_behavior[0].cache_policy_id)) && !surely(default_cache_behavior[0].cache_policy_id == "")

  case {
    when  = surely(matches(default_cache_behavior[0].default_ttl, "^[1-9]"))
    about = [default_cache_behavior[0].default_ttl]
  }

  case {
    when  = surely(matches(default_cache_behavior[0].max_ttl, "^[1-9]"))
    about = [default_cache_behavior[0].max_ttl]
  }

  reason   = "CloudFront drops the TTLs of a behavior that has a cache policy."
  cause    = "With cache_policy_id, the TTLs come from the policy, and CloudFront reports those of the behavior as 0. So every plan sets them again."
  cure     = "Take the TTLs out of the behavior. If they matter, set them in the cache policy."
  versions = "all aws versions that have cache_policy_id"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/pull/40778",
    "https://github.com/cloudposse/terraform-aws-cloudfront-s3-cdn/pull/210",
  ]
}

rule "aws-dynamodb-disabled-ttl" {
  level     = "auto"
  resources = ["aws_dynamodb_table"]
  when      = surely(matches(ttl[0].attribute_name, ".") && ttl[0].enabled != true && version("< 5.55"))
  about     = [ttl[0].attribute_name]

  reason   = "DynamoDB keeps no attribute name for a TTL that is off."
  cause    = "While the TTL is off, DynamoDB reports no attribute name. So every plan sets it again, and the apply fails because the TTL is off already."
  cure     = "Take the ttl block out while the TTL is off."
  versions = "aws before 5.55"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/10304",
    "https://github.com/hashicorp/terraform-provider-aws/pull/37991",
  ]
}

rule "google-gke-maintenance-time-zone" {
  level     = "auto"
  resources = ["google_container_cluster"]

  case {
    when = surely(
      matches(maintenance_policy.recurring_window.start_time, "[+-]..:..$") ||
      matches(maintenance_policy.recurring_window.end_time, "[+-]..:..$")
    )
    about = [maintenance_policy[0].recurring_window]
  }

  case {
    when = surely(
      matches(maintenance_policy.maintenance_exclusion.start_time, "[+-]..:..$") ||
      matches(maintenance_policy.maintenance_exclusion.end_time, "[+-]..:..$")
    )
    about = [maintenance_policy[0].maintenance_exclusion]
  }

  reason   = "GKE reports maintenance times in UTC, and this one has an offset."
  cause    = "GKE takes a time with an offset, and stores it in UTC. The provider compares the two as text, so every plan updates the cluster again."
  cure     = "Write the same moment in UTC, with a Z at its end."
  versions = "all google versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-google/blob/e03b7622a26c/website/docs/r/container_cluster.html.markdown"]
}
