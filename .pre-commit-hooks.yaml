# The hooks take the files that tfsteady would find by itself, which leaves out hidden ones. They
# are serial because a directory is judged as a whole, and tfsteady is parallel already.
- id: tfsteady-check
  name: tfsteady check
  description: Reports missing ignore_changes entries.
  entry: tfsteady check
  language: rust
  files: (\.(tf|tofu)(\.json)?|(^|/)terragrunt(\.stack)?\.hcl)$
  exclude: (^|/)\.
  require_serial: true

- id: tfsteady-fix
  name: tfsteady fix
  description: Writes missing ignore_changes entries.
  entry: tfsteady fix
  language: rust
  files: (\.(tf|tofu)(\.json)?|(^|/)terragrunt(\.stack)?\.hcl)$
  exclude: (^|/)\.
  require_serial: true

# The same two without a build, and so without Rust.
- id: tfsteady-check-system
  name: tfsteady check
  description: Reports missing ignore_changes entries, with the tfsteady on PATH.
  entry: tfsteady check
  language: system
  files: (\.(tf|tofu)(\.json)?|(^|/)terragrunt(\.stack)?\.hcl)$
  exclude: (^|/)\.
  require_serial: true

- id: tfsteady-fix-system
  name: tfsteady fix
  description: Writes missing ignore_changes entries, with the tfsteady on PATH.
  entry: tfsteady fix
  language: system
  files: (\.(tf|tofu)(\.json)?|(^|/)terragrunt(\.stack)?\.hcl)$
  exclude: (^|/)\.
  require_serial: true
