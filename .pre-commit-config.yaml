# `make run` makes the venv that this hook runs in.
repos:
  - repo: local
    hooks:
      - id: attrcheck-system
        name: attrcheck
        entry: .venv/bin/attrcheck diff
        language: system
        pass_filenames: false
        always_run: true
