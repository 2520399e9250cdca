# fires: user_data
resource "aws_instance" "web" {
  user_data = file("boot.sh")
}

# fires: user_data_base64
resource "aws_instance" "encoded" {
  user_data_base64 = filebase64("boot.sh")
}

# near miss: it has no user data
resource "aws_instance" "plain" {
  instance_type = "t3.micro"
}
