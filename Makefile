PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

.PHONY: run test test-all lint bench picture dev

# Options go to Streamlit: make run OPTIONS=--server.port=8600
run: .venv/requirements.installed
	$(BIN)/python -m gd_ui.launcher $(OPTIONS)

test: dev
	$(PYTEST) -m "not thorough" $(OPTIONS)

# Adds the long sweeps, the other browsers and the other ways to host the lab.
test-all: test
	$(PYTEST) -m thorough $(OPTIONS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx --yes @biomejs/biome@2.6.12 ci .

bench: dev
	$(BIN)/python -m benchmarks $(ONLY)

picture: dev
	$(BIN)/python -m scripts.record_picture

dev: .venv/requirements-dev.installed

.venv/%.installed: %.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	touch $@

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14) and "Python 3.11 to 3.14 is needed, as NumPy and SciPy have no wheels for others. Try: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
