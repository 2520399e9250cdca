# fires: teams
resource "mongodbatlas_project" "assigned" {
  name = "shop"
}

resource "mongodbatlas_team_project_assignment" "developers" {
  project_id = mongodbatlas_project.assigned.id
}

# near miss: nothing assigns teams
resource "mongodbatlas_project" "alone" {
  name = "lab"
}
