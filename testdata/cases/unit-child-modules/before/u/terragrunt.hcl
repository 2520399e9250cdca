terraform {
  source = "git::https://me:hunter2@example.test/modules.git//app?ref=v1.0.0&sshkey=hunter2"
}
