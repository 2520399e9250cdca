unit "a" {
}
