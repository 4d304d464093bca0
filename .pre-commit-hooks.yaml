# Both hooks run on every commit, since a twin can drift through any file that it imports.
- id: attrcheck
  name: attrcheck
  description: Check twin classes. Reach the project's environment with --python, or the allow-list's `python` key.
  entry: attrcheck diff
  language: python
  pass_filenames: false
  always_run: true
- id: attrcheck-system
  name: attrcheck
  description: Check twin classes, with the attrcheck that is installed in the project's own environment.
  entry: attrcheck diff
  language: system
  pass_filenames: false
  always_run: true
