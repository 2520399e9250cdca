terraform {
  source = "../../modules//outside"
}
