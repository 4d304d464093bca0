PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test sweep accuracy interpreters lint bench tables

run: .venv/.frameworks
	$(BIN)/attrcheck diff

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist worksteal --ignore tests/sweeps -m "not tools"

# The tests that need more than Python, make and git, every shipped pair's behaviour, and the worker on its oldest Python.
sweep: .venv/.dev .tools/.installed
	$(BIN)/pytest --numprocesses auto --ignore tests/sweeps -m tools
	$(BIN)/pytest tests/sweeps
	scripts/test-interpreters.sh 3.9

# These two would take .ci/run past 50 minutes.
accuracy: .venv/.dev
	$(BIN)/python benchmarks/torch_samples.py
	$(BIN)/python benchmarks/breaks.py --each 30
	$(BIN)/python benchmarks/breaks.py --each 4 --held-out
	$(BIN)/python benchmarks/packages.py --rounds 0

interpreters:
	scripts/test-interpreters.sh

tables: .venv/.dev
	$(BIN)/attrcheck diff allowlists/torch-dtensor.yaml allowlists/torch-sharded.yaml --checks names,signatures,behaviour \
		--format html --output build/tables/torch.html --also table=build/tables/torch.md
	$(BIN)/attrcheck diff examples/numpy --checks names,signatures,behaviour \
		--format html --output build/tables/numpy.html --also table=build/tables/numpy.md

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/pip install --quiet griffe==2.4.1
	$(BIN)/python benchmarks/speed.py $(if $(PADDLE_TEST),--paddle-test $(PADDLE_TEST)) \
		$(if $(RELEASE),--release $(RELEASE))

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
