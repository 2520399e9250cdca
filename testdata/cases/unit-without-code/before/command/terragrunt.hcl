terraform {
  source = run_cmd("false")
}
