PYTHON ?= python3
BIN := .venv/bin
PROJECTS := $(wildcard core/pyproject.toml */*/pyproject.toml)
MEMBERS := $(filter-out examples/%,$(PROJECTS:/pyproject.toml=))
READY := .venv/ready

.PHONY: demo test lint setup corpus constraints

demo: $(READY)
	@$(BIN)/python examples/demo.py

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(MEMBERS:=/src)
	$(BIN)/lint-imports

setup: $(READY)

corpus: $(READY)
	$(BIN)/python tools/build_corpus.py $(if $(DATA),--data $(DATA))

INSTALL := $(addprefix --editable ,$(MEMBERS)) --group dev "benchproof-workflows[packaged-data]"

$(READY): $(BIN)/uv pyproject.toml $(PROJECTS) constraints.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraint constraints.txt $(INSTALL)
	@touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("benchproof needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

# Moves every pin to the newest release.
constraints: $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --upgrade $(INSTALL) uv
	$(BIN)/uv pip freeze --python $(BIN)/python --exclude-editable | grep -v -E '^(pip|setuptools)==' > constraints.txt
