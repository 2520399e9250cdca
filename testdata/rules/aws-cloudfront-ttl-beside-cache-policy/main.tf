resource "aws_cloudfront_cache_policy" "site" {
}

# manual: default_cache_behavior[0].default_ttl, default_cache_behavior[0].max_ttl
resource "aws_cloudfront_distribution" "both" {
  default_cache_behavior {
    cache_policy_id = aws_cloudfront_cache_policy.site.id
    default_ttl     = 3600
    max_ttl         = 86400
  }
}

# near miss: 0 is what CloudFront reports
resource "aws_cloudfront_distribution" "zero" {
  default_cache_behavior {
    cache_policy_id = aws_cloudfront_cache_policy.site.id
    default_ttl     = 0
  }
}

# near miss: no policy
resource "aws_cloudfront_distribution" "legacy" {
  default_cache_behavior {
    default_ttl = 3600
  }
}

# near miss: an empty id is no policy
resource "aws_cloudfront_distribution" "empty" {
  default_cache_behavior {
    cache_policy_id = ""
    default_ttl     = 3600
  }
}
