name: tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # `make sweep` installs its other interpreters and tools with it, and Chromium with apt.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run
  # These have not been run yet; see docs/development.md.
  without-frameworks:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            # These files use signals, pseudo-terminals or process groups throughout.
            more: tests/behaviour tests/cache tests/cli/test_diff.py tests/cli/test_editing.py tests/surfaces/test_importing.py
          - os: windows-latest
            more: ""
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install --editable . --requirement scripts/requirements-without-frameworks.txt
      - run: >-
          python -m pytest --numprocesses auto -m "not tools"
          tests/allowlist tests/discovery tests/formats tests/released tests/rules tests/system tests/worker/describe
          tests/cli/test_explain.py tests/cli/test_packages.py tests/cli/test_sync.py tests/surfaces/test_snapshot.py
          ${{ matrix.more }}
