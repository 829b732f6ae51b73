PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint types bench

demo: $(VENV)/run.installed
	@$(BIN)/sightlog run village
	@echo "To walk among the villagers yourself:"
	@echo "  $(BIN)/sightlog play village"
	@echo "To write an NPC of your own, read docs/first-steps.md."

test: $(VENV)/test.installed
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy and import-linter cannot see through the packaging's map of folders, so they read an installed copy.
types: $(VENV)/dev.installed
	rm -rf build
	$(BIN)/python -m pip install --quiet --no-deps --target build/installed .
	cd build/installed && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p sightlog
	cd build/installed && $(abspath $(BIN))/lint-imports ../../pyproject.toml --no-cache

bench: $(VENV)/bench.installed
	$(BIN)/python bench/main.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/run.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing sightlog and its dependencies into $(VENV)."
	@$(INSTALL) .
	@touch $@

$(VENV)/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
