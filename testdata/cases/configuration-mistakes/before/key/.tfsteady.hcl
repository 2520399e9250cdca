selct = []
