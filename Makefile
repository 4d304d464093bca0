PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test sweep sweep-whole accuracy interpreters lint bench tables always

run: .venv/.frameworks
	$(BIN)/attrcheck diff

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist worksteal --ignore tests/sweeps -m "not tools and not slow"

# The tests that need more than Python, make and git, the shipped pairs' behaviour, and the worker on its oldest Python.
sweep: .venv/.dev .tools/.installed
	$(BIN)/pytest --numprocesses auto --dist worksteal --ignore tests/sweeps -m "tools or slow"
	$(BIN)/pytest tests/sweeps
	scripts/test-interpreters.sh 3.9

# These three would take .ci/run past 50 minutes.
sweep-whole: .venv/.dev .tools/.installed
	WHOLE_SWEEP=1 $(BIN)/pytest tests/sweeps

accuracy: .venv/.dev
	$(BIN)/python benchmarks/ports.py
	$(BIN)/python benchmarks/tensors.py
	$(BIN)/python benchmarks/examples.py
	$(BIN)/python benchmarks/torch_samples.py
	$(BIN)/python benchmarks/backends.py
	$(BIN)/python benchmarks/breaks.py --each 30
	$(BIN)/python benchmarks/breaks.py --each 4 --held-out
	$(BIN)/python benchmarks/packages.py --rounds 0
	$(BIN)/python benchmarks/steadiness.py

interpreters:
	scripts/test-interpreters.sh

tables: build/tables/torch.html build/tables/paddle.html build/tables/numpy.html

build/tables/torch.html: LISTS = allowlists/torch-dtensor.yaml allowlists/torch-sharded.yaml examples/compilers/torch-compile.yaml
build/tables/paddle.html: LISTS = allowlists/paddle-static.yaml examples/compilers/paddle-to-static.yaml
build/tables/numpy.html: LISTS = examples/numpy
build/tables/%.html: .venv/.dev always
	$(BIN)/attrcheck diff $(LISTS) --checks names,signatures,behaviour --format html --output $@ \
		--also table=$(@:.html=.md) --also json=$(@:.html=.json)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev .tools/.installed
	$(BIN)/pip install --quiet griffe==2.4.1
	$(BIN)/python benchmarks/speed.py $(if $(PADDLE_TEST),--paddle-test $(PADDLE_TEST)) \
		$(if $(RELEASE),--release $(RELEASE))
	$(BIN)/python benchmarks/commits.py
	$(BIN)/python benchmarks/programs.py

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
