resource "terraform_data" "a" {
	input = 1

	lifecycle {
		ignore_changes = [input]
	}
}

resource "terraform_data" "b" {
	lifecycle {
		ignore_changes = [input]
	}
}
