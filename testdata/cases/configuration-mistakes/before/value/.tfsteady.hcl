comments = "no"
