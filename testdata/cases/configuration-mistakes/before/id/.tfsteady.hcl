select = [
  "azure-tag",
]
