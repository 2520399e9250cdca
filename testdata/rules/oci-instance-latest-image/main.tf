# fires: source_details[0].source_id
resource "oci_core_instance" "looked_up" {
  source_details {
    source_id = data.oci_core_images.linux.images[0].id
  }
}

# near miss: the image is pinned
resource "oci_core_instance" "pinned" {
  source_details {
    source_id = "ocid1.image.oc1..example"
  }
}
