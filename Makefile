PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.13

.PHONY: run test lint format data bench pictures browser

run: .venv/app
	$(BIN)/streamlit run app.py

test: browser
	$(BIN)/python -m pytest

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

format: .venv/dev
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	$(BIOME) check --write

data: .venv/app
	$(BIN)/python -m gnn_viz.graphs.catalogue

bench: browser
	$(BIN)/python -m benchmarks.epochs
	$(BIN)/python -m benchmarks.waits
	$(BIN)/python -m benchmarks.interaction
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.classroom
	$(BIN)/python -m benchmarks.files
	$(BIN)/python -m benchmarks.accuracy

pictures: browser
	$(BIN)/python -m tools.thumbnails
	$(BIN)/python -m tools.screenshots

browser: .venv/dev
	sh tools/install-browser.sh $(BIN)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev: requirements-dev.txt .venv/app
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
