# fires: thumbprint_list
resource "aws_iam_openid_connect_provider" "fetched" {
  thumbprint_list = data.tls_certificate.issuer.certificates[*].sha1_fingerprint
}

# near miss: the thumbprint is written out
resource "aws_iam_openid_connect_provider" "pinned" {
  thumbprint_list = ["0000000000000000000000000000000000000000"]
}
