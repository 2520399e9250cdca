resource "aws_ecs_service" "api" {
  lifecycle {
    ignore_changes = [desired_count, task_definition]
  }
}

resource "aws_ecs_service" "web" {
  lifecycle {
    ignore_changes = [desired_count, task_definition]
  }
}

resource "aws_ecs_service" "worker" {
  lifecycle {
    ignore_changes = [desired_count, task_definition]
  }
}

resource "aws_db_instance" "orders" {
  lifecycle {
    ignore_changes = [password]
  }
}

resource "aws_db_instance" "users" {
  lifecycle {
    ignore_changes = [password]
  }
}

resource "aws_db_instance" "billing" {
  lifecycle {
    ignore_changes = [password]
  }
}
