disks = {
  logs = { size = 25 }
  data = { size = 25 }
}
