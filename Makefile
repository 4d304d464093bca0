PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.frameworks
	$(BIN)/attrcheck diff

test: .venv/.dev .tools/.installed
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/pip install --quiet griffe==2.4.1
	$(BIN)/python benchmarks/speed.py $(if $(PADDLE_TEST),--paddle-test $(PADDLE_TEST))

# pip, and torch pinned exactly: a range, or uv, can pull gigabytes of CUDA.
.venv/.frameworks: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[torch,paddle]"
	$(BIN)/python -m compileall -q attrcheck
	touch $@

.venv/.dev: .venv/.frameworks
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

.tools/.installed: scripts/install-test-tools.sh
	sh $<
	touch $@
