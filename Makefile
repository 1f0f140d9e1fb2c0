PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
# A worker takes a whole file, whose tests share their fixtures, and takes the files in order.
PYTEST := $(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder
export DENO_NO_UPDATE_CHECK = 1

.PHONY: demo test test-slow bytecode fuzz lint bench studies docs

demo: $(READY)
	$(BIN)/weathergage run coronel --runs 10000

test: bytecode
	$(PYTEST) -m "not slow"
	NUMBA_BOUNDSCHECK=1 $(PYTEST) tests/engine

test-slow: bytecode
	$(PYTEST) -m slow

# Where Python is told to write none, each process that a test starts would compile the package again.
bytecode: $(READY)
	$(BIN)/python -m compileall -q sim

# New random examples, FUZZ times as many as `make test` tries.
FUZZ ?= 30
fuzz: $(READY)
	FUZZ=$(FUZZ) $(BIN)/pytest --numprocesses auto -m hypothesis

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/deno check sim/app/page/main.js sim/report/playback/player.js

bench: $(READY)
	$(BIN)/python experiments/study_costs.py
	$(BIN)/python experiments/benchmark.py

studies: $(READY)
	$(BIN)/python experiments/findings.py

# Rewrites the manual's tables of keys and metrics, and the output that its examples show.
docs: $(READY)
	$(BIN)/python experiments/reference.py
	WEATHERGAGE_REWRITE_DOCS=1 $(BIN)/pytest tests/test_docs.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
