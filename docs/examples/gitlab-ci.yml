# Fails on findings, and keeps the fix as a patch for `git apply`.
# For Terragrunt units with remote modules, put terraform or tofu on the PATH. Without it, --strict fails the job.
tfsteady:
  image: rust:1.95
  dependencies: [] # No artifact of another job may get into the patch.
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
    # Edits count from where the merge request, the branch or the push began. That takes more than a shallow clone.
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      case "$base:${CI_COMMIT_BRANCH:-}" in
        ":$CI_DEFAULT_BRANCH") base=$CI_COMMIT_BEFORE_SHA ;;
        :?*) base=refs/heads/$CI_DEFAULT_BRANCH ;;
      esac
      since=HEAD
      if [ -n "$(echo "$base" | tr -d 0)" ]; then
        git fetch --quiet --no-tags --depth=2147483647 origin "$base" "$CI_COMMIT_SHA"
        since=$(git merge-base FETCH_HEAD HEAD || echo HEAD)
      fi
    - tfsteady check --since "$since" --fetch --strict || status=$?
    - tfsteady fix --since "$since" --fetch > /dev/null 2>&1 || true
    # With the new files of a vendored copy, even those that git ignores.
    - git add --all --force -- . ':!.tfsteady-install' ':!tfsteady.patch'
    - git diff --cached --binary > tfsteady.patch
    - exit "${status:-0}"
  artifacts:
    when: on_failure
    paths: [tfsteady.patch]
