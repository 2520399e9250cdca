terraform {
  required_providers {
    pagerduty = {
      source = "PagerDuty/pagerduty"
    }
  }
}

# fires: job_title
resource "pagerduty_user" "untitled" {
  email = "ada@example.com"
}

# near miss: the configuration owns the title
resource "pagerduty_user" "titled" {
  email     = "grace@example.com"
  job_title = "Engineer"
}
