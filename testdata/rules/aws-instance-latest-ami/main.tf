# fires: ami
resource "aws_instance" "searched" {
  ami = data.aws_ami.debian.id
}

# fires: ami
resource "aws_instance" "parameter" {
  ami = data.aws_ssm_parameter.linux.value
}

# near miss: the AMI is pinned
resource "aws_instance" "pinned" {
  ami = "ami-0123456789abcdef0"
}
