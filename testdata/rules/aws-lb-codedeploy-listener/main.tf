# fires: default_action
resource "aws_lb_listener" "deployed" {
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.blue.arn
  }
}

resource "aws_codedeploy_deployment_group" "api" {
  load_balancer_info {
    target_group_pair_info {
      prod_traffic_route {
        listener_arns = [aws_lb_listener.deployed.arn]
      }
    }
  }
}

# near miss: no deployment group names it
resource "aws_lb_listener" "other" {
  default_action {
    type = "forward"
  }
}

# near miss: its default action has no target group to switch
resource "aws_lb_listener" "refusing" {
  default_action {
    type = "fixed-response"
  }
}

# near miss: the deployment may switch its rule instead
resource "aws_lb_listener" "ruled" {
  default_action {
    type = "forward"
  }
}

resource "aws_lb_listener_rule" "admin" {
  listener_arn = aws_lb_listener.ruled.arn
  action {
    type = "forward"
  }
}

resource "aws_codedeploy_deployment_group" "admin" {
  load_balancer_info {
    target_group_pair_info {
      prod_traffic_route {
        listener_arns = [aws_lb_listener.refusing.arn]
      }
      test_traffic_route {
        listener_arns = [aws_lb_listener.ruled.arn]
      }
    }
  }
}

# near miss: its order makes it authenticate first
resource "aws_lb_listener" "guarded" {
  default_action {
    type  = "forward"
    order = 2
  }
  default_action {
    type  = "authenticate-oidc"
    order = 1
  }
}

resource "aws_codedeploy_deployment_group" "guarded" {
  load_balancer_info {
    target_group_pair_info {
      prod_traffic_route {
        listener_arns = [aws_lb_listener.guarded.arn]
      }
    }
  }
}
