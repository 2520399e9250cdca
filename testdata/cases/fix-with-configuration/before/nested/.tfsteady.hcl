comments = false
