name: tfsteady
description: Finds Terraform, OpenTofu and Terragrunt resources that drift, and writes ignore_changes for them
branding:
  icon: anchor
  color: purple

inputs:
  mode:
    description: >-
      `check` reports, and fails on findings. `fix` writes into the checkout, and fails only on an error.
      `settle` does the same from real plans, which need Terraform or Terragrunt and cloud credentials.
    default: check
  paths:
    description: Directories or files, one per line.
    default: "."
  args:
    description: More arguments for tfsteady, one per line and without quoting, such as `--select=azure-tags`.
    default: ""
  working-directory:
    description: Where tfsteady runs.
    default: "."
  fetch:
    description: "`true` downloads the remote modules of Terragrunt units and vendored calls. That needs terraform or tofu."
    default: "true"
  sarif:
    description: "`true` also writes the remaining findings as SARIF."
    default: "false"
  from-source:
    description: "`true` builds the action's own sources, even where their version has a release. That needs Rust."
    default: "false"

outputs:
  changed:
    description: "`true` if a file was written, else `false`."
    value: ${{ steps.run.outputs.changed }}
  findings-remain:
    description: "`true` if findings remain, else `false`. After `fix`, they are the ones that need a decision."
    value: ${{ steps.run.outputs.findings-remain }}
  report:
    description: The path of the Markdown report.
    value: ${{ steps.run.outputs.report }}
  sarif:
    description: The path of the SARIF log. Empty unless it was asked for, and after an error.
    value: ${{ steps.run.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: download
      name: Download tfsteady
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        INPUT_FROM_SOURCE: ${{ inputs.from-source }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/download"'

    - id: build
      name: Name the build
      if: steps.download.outputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/name-build"'

    - id: cache
      if: steps.download.outputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.build.outputs.root }}
        key: ${{ steps.build.outputs.key }}

    - name: Build tfsteady
      if: steps.download.outputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Away from the checkout, whose Rust toolchain file or Cargo settings would apply.
      working-directory: ${{ github.action_path }}
      env:
        ROOT: ${{ steps.build.outputs.root }}
      run: cargo install --locked --path . --root "$ROOT"

    # Saved now, since a job that fails on findings would not save it at its end.
    - if: steps.download.outputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.build.outputs.root }}
        key: ${{ steps.build.outputs.key }}

    - id: base
      name: Find the base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_ARGS: ${{ inputs.args }}
        EVENT: ${{ github.event_name }}
        REF: ${{ github.ref }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_BASE: ${{ github.event.pull_request.base.ref }}
        PULL_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        IS_FORCED: ${{ github.event.forced }}
        TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/find-base"'

    - id: run
      name: Run tfsteady
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TFSTEADY: ${{ steps.download.outputs.binary || steps.build.outputs.binary }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_SARIF: ${{ inputs.sarif }}
        SINCE: ${{ steps.base.outputs.since }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/run"'
