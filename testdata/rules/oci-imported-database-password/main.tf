# fires: db_home[0].database[0].admin_password
resource "oci_database_db_system" "imported" {
  db_home {
    database {
      admin_password = var.password
    }
  }
}

import {
  to = oci_database_db_system.imported
  id = "ocid1.dbsystem.oc1..example"
}

# near miss: Terraform created it
resource "oci_database_db_home" "created" {
  database {
    admin_password = var.password
  }
}
