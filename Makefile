PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench demo

run: .venv/installed  ## Open the page; ARGS="photos/" searches your own folder
	$(BIN)/python -m retrieval app $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev  ## ARGS names a labelled folder; the demo by default
	$(BIN)/python -m benchmarks $(ARGS)

demo: .venv/installed  ## Draw and index artifacts/ again
	$(BIN)/python -m tools.demo

.venv/installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed pyproject.toml
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
