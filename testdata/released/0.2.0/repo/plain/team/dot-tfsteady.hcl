extend = "../../.tfsteady.hcl"

rule "keep-buckets" {
  resources = ["aws_s3_bucket"]
  set       = { prevent_destroy = true }
  reason    = "Buckets hold data."
  except    = [".:aws_s3_bucket.scratch"]
}
