# Fails on findings, and keeps the fix as a patch for `git apply`.
tfsteady:
  image: rust:1.95
  variables:
    TFSTEADY_REPOSITORY: https://github.com/OWNER/tfsteady
  cache:
    key: tfsteady
    paths: [.tfsteady-install]
    when: always
  before_script:
    # With the cache in place, this builds only when the repository has a new commit.
    - cargo install --locked --git "$TFSTEADY_REPOSITORY" --root .tfsteady-install tfsteady
    - export PATH="$PWD/.tfsteady-install/bin:$PATH"
  script:
    - tfsteady fix --diff > tfsteady.patch 2> /dev/null || true
    - tfsteady check
  artifacts:
    when: on_failure
    paths: [tfsteady.patch]
