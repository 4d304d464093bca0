name: attrcheck
description: Check that twin classes offer one API. Annotates what drifted, and writes a job summary.
inputs:
  allowlists:
    description: Allow-list files or folders, one a line.
    default: allowlists
  checks:
    description: Any of names,signatures,types,behaviour. Left empty, each allow-list decides.
    default: ""
  python:
    description: The interpreter or venv that has the twins. Left empty, the allow-list's, else the `python` on PATH.
    default: ""
  path:
    description: Folders to import from too, one a line.
    default: ""
  sarif:
    description: Also write a SARIF report to this file.
    default: ""
  working-directory:
    description: Where to run. The reports' paths still count from the repository's root.
    default: .
runs:
  using: composite
  steps:
    # A cache cannot be changed, so each run saves a new one, and the next restores the latest.
    - name: Restore the verdicts of earlier runs
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/attrcheck-cache
        key: attrcheck-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: attrcheck-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-
      id: restore
    - name: Run attrcheck
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ALLOWLISTS: ${{ inputs.allowlists }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: |
        set -euo pipefail
        # In a venv of its own, so that the job's packages stay as they are.
        venv=$(mktemp -d "${RUNNER_TEMP:-/tmp}/attrcheck.XXXXXX")
        ATTRCHECK_DEFAULT_PYTHON=$(command -v python || command -v python3)
        export ATTRCHECK_DEFAULT_PYTHON
        export ATTRCHECK_CACHE_DIR="${RUNNER_TEMP:-/tmp}/attrcheck-cache"
        "$ATTRCHECK_DEFAULT_PYTHON" -m venv "$venv"
        bin="$venv/bin"
        [ -d "$bin" ] || bin="$venv/Scripts"
        "$bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

        options=(--format github)
        [ -z "${GITHUB_STEP_SUMMARY:-}" ] || options+=(--also "markdown=$GITHUB_STEP_SUMMARY")
        [ -z "${INPUT_SARIF:-}" ] || options+=(--also "sarif=$INPUT_SARIF")
        [ -z "${INPUT_CHECKS:-}" ] || options+=(--checks "$INPUT_CHECKS")
        [ -z "${INPUT_PYTHON:-}" ] || options+=(--python "$INPUT_PYTHON")
        while read -r folder; do
          [ -z "$folder" ] || options+=(--path "$folder")
        done <<<"${INPUT_PATH:-}"
        options+=(--)
        while read -r location; do
          [ -z "$location" ] || options+=("$location")
        done <<<"${INPUT_ALLOWLISTS:-}"
        "$bin/attrcheck" diff "${options[@]}"
    - name: Save the verdicts, though a finding has failed the job
      if: ${{ !cancelled() }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/attrcheck-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
