# fires: default_action
resource "aws_lb_listener" "forwarding" {
  default_action {
    type = "forward"
  }
}

# fires: action
resource "aws_lb_listener_rule" "forwarding" {
  action {
    type = "forward"
  }
}

# near miss: it only redirects
resource "aws_lb_listener" "redirecting" {
  default_action {
    type = "redirect"
  }
}

# near miss: it authenticates first
resource "aws_lb_listener_rule" "guarded" {
  action {
    type = "authenticate-oidc"
  }
  action {
    type = "forward"
  }
}

# near miss: its order makes it authenticate first
resource "aws_lb_listener_rule" "ordered" {
  action {
    type  = "forward"
    order = 2
  }
  action {
    type  = "authenticate-oidc"
    order = 1
  }
}
