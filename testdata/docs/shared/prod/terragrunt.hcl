include "workers" {
  path = find_in_parent_folders("workers.hcl")
}
