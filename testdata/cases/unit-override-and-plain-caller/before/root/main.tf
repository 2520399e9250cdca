module "vm" {
  source = "../modules/vm"
}
