# The checks of `make lint`, at the versions in constraints.txt. Turn them on with `pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: make lint
        language: system
        files: \.(py|toml)$
        pass_filenames: false
