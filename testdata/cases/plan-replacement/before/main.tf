resource "aws_instance" "web" {
  ami = data.aws_ami.latest.id
}

data "aws_ami" "latest" {
  most_recent = true
}
