PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# The tests start the bot some eighty times, and each start would compile it afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: accuracy demo test test-long test-real lint install benchmarks acceptance trials

demo: install
	$(BIN)/aria demo $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n 4 --dist worksteal -m "not long" $(ARGS)

# Load, kills, outages, replicas and generated input. CI runs these too.
test-long: $(VENV)/.dev
	$(BIN)/pytest -n 3 --dist worksteal -m long $(ARGS)

# Real servers, one at a time. The first run installs them under ~/.cache/aria-tests.
test-real: $(VENV)/.dev
	$(BIN)/pytest --timeout 1800 tests/real $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: install
	for set in cases/*/; do echo $$set; $(BIN)/aria eval --no-llm $$set | grep -v "^$$"; done

# LOGS is a folder of real logs to compare speeds on.
benchmarks: $(VENV)/.dev
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[benchmarks]'
	$(BIN)/python -m benchmarks.reduction $(or $(LOGS),bot/sandbox/incidents)
	$(BIN)/python -m benchmarks.seeking
	$(BIN)/python -m benchmarks.history
	$(BIN)/python -m benchmarks.event_log
	$(BIN)/python -m benchmarks.footprint
	$(BIN)/python -m benchmarks.recall
	$(BIN)/python -m benchmarks.lineage
	$(BIN)/python -m benchmarks.dashboard

# SET is a folder of labelled incidents, as `aria eval` takes.
acceptance: $(VENV)/.dev
	$(BIN)/python -m benchmarks.acceptance $(or $(SET),cases/lab)

trials: $(VENV)/.dev
	$(BIN)/python -m benchmarks.idle
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.kills
	$(BIN)/python -m benchmarks.faults
	$(BIN)/python -m benchmarks.limits

install: $(VENV)/.installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ARIA needs Python 3.11 or newer; try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@ $(VENV)/.installed
