# fires: availability_zone
resource "aws_subnet" "looked_up" {
  availability_zone = data.aws_availability_zones.all.names[0]
}

# near miss: the zone is written out
resource "aws_subnet" "named" {
  availability_zone = "eu-west-1a"
}

# near miss: only an edit changes the zone
resource "aws_subnet" "derived" {
  availability_zone = aws_ebs_volume.data.availability_zone
}
