name: memcurate
description: Shows what a change does to the memory of coding agents, and fails if git proves that it breaks any.
branding:
  icon: book-open
  color: purple

inputs:
  since:
    description: Audit only what was changed after this revision. If it is empty, everything is audited.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  strict:
    description: Set this to true to fail on warnings too.
    default: "false"
  comment:
    description: Set this to true to keep one comment on the pull request. It needs `pull-requests` write permission.
    default: "false"
  sarif-file:
    description: Also write the findings to this file, for upload to code scanning.
    default: ""
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install memcurate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/memcurate"
        "$RUNNER_TEMP/memcurate/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - id: audit
      name: Audit
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        STRICT: ${{ inputs.strict }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        # Proof needs history.
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --unshallow || true
        fi
        audit=("$RUNNER_TEMP/memcurate/bin/memcurate" audit)
        if [ -n "$SINCE" ]; then audit+=("--since=$SINCE"); fi
        if [ "$STRICT" = true ]; then audit+=(--strict); fi
        # Status 1 means findings, which fail the job only once they have been reported.
        "${audit[@]}" --format markdown > "$RUNNER_TEMP/memcurate.md" || [ $? = 1 ]
        cat "$RUNNER_TEMP/memcurate.md" >> "$GITHUB_STEP_SUMMARY"
        if [ -n "$SARIF_FILE" ]; then "${audit[@]}" --format sarif > "$SARIF_FILE" || [ $? = 1 ]; fi
        "${audit[@]}" --format github

    - name: Comment
      if: ${{ !cancelled() && steps.audit.outcome != 'skipped' && inputs.comment == 'true' && github.event.pull_request }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        report="$RUNNER_TEMP/memcurate.md"
        issues="repos/$GITHUB_REPOSITORY/issues"
        comment() {
          ours='.[] | select(.body | startswith("<!-- memcurate:report -->")) | .id'
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours") || return
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "$issues/comments/${earlier%%$'\n'*}" --field "body=@$report"
          elif grep -q '^### ' "$report"; then
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$report"
          fi
        }
        # The token of a pull request from a fork may not write.
        if [ -s "$report" ]; then comment || echo "::notice::memcurate could not comment. See the job summary."; fi
