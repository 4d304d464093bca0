name: attrcheck
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  attrcheck:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install ".[torch,paddle]"
      - uses: ./
        with:
          checks: names,signatures,behaviour
