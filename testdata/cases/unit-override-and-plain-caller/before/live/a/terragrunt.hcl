terraform {
  source = "../../modules//vm"
}
