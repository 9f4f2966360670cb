PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: setup lock demo test lint

setup: $(VENV)/installed

$(VENV)/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --constraint requirements.lock --editable ".[dev]"
	touch $@

lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

demo: setup
	$(BIN)/numhg blank data/blanks.json --readable
	$(BIN)/numhg generate data/headlines.json --readable
	@# It exits 1, because two of these drafts are wrong.
	$(BIN)/numhg verify data/drafts.jsonl --readable || test $$? = 1

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
