# PagerDuty.

rule "pagerduty-user-job-title" {
  level     = "opt-in"
  resources = ["pagerduty_user"]
  when      = !set(job_title)
  ignore    = [job_title]

  reason   = "People enter their own job title."
  cause    = "A user can fill in the job title on their own profile. The plan clears it again."
  cost     = "A job_title that is added to the configuration later has no effect."
  cure     = "Keep the titles in the configuration."
  versions = "all pagerduty versions"
  sources = [
    "https://github.com/ministryofjustice/analytical-platform/blob/1239f0c04542/terraform/pagerduty/modules/user/main.tf",
    "https://github.com/ministryofjustice/modernisation-platform/blob/ed8a7936d0d1/terraform/pagerduty/users-teams.tf",
  ]
}
