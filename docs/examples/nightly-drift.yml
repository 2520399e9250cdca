# Plans every root and unit each night, and keeps one pull request with what was changed outside Terraform:
# the real values, and entries for the drift that a rule covers. Merge it to keep the changes. Close it and apply to
# revert them. The run fails if a root cannot plan or a finding needs a decision, but it opens the pull request first.
#
# This one needs cloud credentials. --applied is right only for a branch that is always applied.
# The repository's settings must let Actions create pull requests.
name: tfsteady nightly drift
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency: tfsteady-nightly-drift-${{ github.ref }}

jobs:
  settle:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # Installs the versions of Terragrunt and of Terraform or OpenTofu that your mise.toml names.
      - uses: jdx/mise-action@v3

      # Use your own cloud's action here, with a role that can plan and cannot apply.
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.PLAN_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}

      - id: tfsteady
        uses: OWNER/tfsteady@main
        with:
          mode: settle
          args: |
            --applied
            --adopt=*
            --
            -lock=false

      # Also after an error, which is about one root. The others have been settled.
      - name: Open or update the pull request
        if: ${{ !cancelled() && steps.tfsteady.outputs.changed == 'true' }}
        env:
          BASE: ${{ github.ref_name }}
          BRANCH: tfsteady-drift/${{ github.ref_name }}
          GH_TOKEN: ${{ github.token }}
          REPORT: ${{ steps.tfsteady.outputs.report }}
          TITLE: Keep what was changed outside Terraform
        run: |
          gh auth setup-git
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          # The action has told git of its new files, so --all takes them too.
          git commit --all --message "$TITLE"

          # Pushing the same files again would only notify the reviewers.
          if ! { git fetch --depth=1 origin "refs/heads/$BRANCH" 2>/dev/null && git diff --quiet HEAD FETCH_HEAD; }; then
            git push --force origin "HEAD:refs/heads/$BRANCH"
          fi

          # With the owner, so that a fork's branch of the same name does not match.
          number=$(gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" \
            -f state=open -f "head=$GITHUB_REPOSITORY_OWNER:$BRANCH" --jq '.[0].number // empty')
          if [ -n "$number" ]; then
            gh pr edit "$number" --body-file "$REPORT"
          else
            gh pr create --base "$BASE" --head "$BRANCH" --title "$TITLE" --body-file "$REPORT"
          fi

      - name: Fail on what needs a decision
        if: steps.tfsteady.outputs.findings-remain == 'true'
        run: |
          echo '::error title=tfsteady::Some findings need a decision. The job summary lists them.'
          exit 1
