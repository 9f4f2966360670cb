PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Installed first, so that a CPU build is used where pip is offered one.
TORCH ?= torch==2.13.0

.PHONY: setup demo test lint

setup: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install "$(TORCH)"
	$(BIN)/pip install -e ".[dev]"
	touch $@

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
