PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: demo test lint check format screens bench

demo: .venv/.app
	$(BIN)/tracker demo

test: .venv/.test
	$(BIN)/pytest -q -rs -n auto

lint: .venv/.check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

check: lint test

screens: .venv/.test
	$(BIN)/python -m tests.ui.pictures

bench: .venv/.app
	$(BIN)/python -m tests.benchmarks.speed
	$(BIN)/python -m tests.benchmarks.forecast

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
