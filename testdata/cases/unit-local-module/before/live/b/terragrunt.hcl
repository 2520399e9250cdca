terraform {
  source = "../../modules//vm"
}

inputs = {
  hv_mode = "hvOn"
}
