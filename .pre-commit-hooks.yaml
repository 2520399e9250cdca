# A value may come from a template or a data file of any name, so the hooks take every file that is not hidden. They
# are serial because a directory is judged as a whole, and tfsteady is parallel already.
- id: tfsteady-check
  name: tfsteady check
  description: Reports missing ignore_changes entries and ignored edits.
  entry: tfsteady check --since HEAD
  language: rust
  exclude: (^|/)\.
  require_serial: true

- id: tfsteady-fix
  name: tfsteady fix
  description: Writes missing ignore_changes entries and reports ignored edits.
  entry: tfsteady fix --since HEAD
  language: rust
  exclude: (^|/)\.
  require_serial: true

# The same two without a build, and so without Rust.
- id: tfsteady-check-system
  name: tfsteady check
  description: Reports missing ignore_changes entries and ignored edits, with the tfsteady on PATH.
  entry: tfsteady check --since HEAD
  language: system
  exclude: (^|/)\.
  require_serial: true

- id: tfsteady-fix-system
  name: tfsteady fix
  description: Writes missing ignore_changes entries and reports ignored edits, with the tfsteady on PATH.
  entry: tfsteady fix --since HEAD
  language: system
  exclude: (^|/)\.
  require_serial: true
