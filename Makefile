PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: demo test test-lowest lint check format screens bench

demo: .venv/.app
	$(BIN)/tracker demo

# Many tests start the program, which would compile itself each time if Python may not write bytecode.
test: .venv/.test
	$(BIN)/python -m compileall -q tracker
	$(BIN)/pytest -q -rs -n auto --dist worksteal

test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/pytest -q tests/processes/test_smoke.py

lint: .venv/.check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

check: lint test

screens: .venv/.test
	$(BIN)/python -m tests.ui.pictures

bench: .venv/.test
	$(BIN)/python -m tests.benchmarks.speed
	$(BIN)/python -m tests.benchmarks.forecast
	$(BIN)/python -m tests.benchmarks.routines
	$(BIN)/python -m tests.benchmarks.reading

format: .venv/.check
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.test .venv/.check: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@

# A second environment, with each dependency at the lowest version that pyproject.toml allows.
$(LOWEST)/.installed: pyproject.toml tests/processes/lowest_versions.py | $(BIN)/python
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python tests/processes/lowest_versions.py > $(LOWEST)/pins.txt
	grep -E '^(hypothesis|pytest)==' constraints.txt >> $(LOWEST)/pins.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check -r $(LOWEST)/pins.txt -e .
	touch $@
