PYTHON ?= python3
BIN := .venv/bin
PROJECTS := $(wildcard core/pyproject.toml */*/pyproject.toml)
MEMBERS := $(filter-out examples/% plugins/botorch,$(PROJECTS:/pyproject.toml=))
READY := .venv/ready

.PHONY: demo test lint docs wheels setup botorch corpus constraints snapshots

demo: $(READY)
	@$(BIN)/python examples/demo.py

test: $(READY)
	$(BIN)/pytest -n auto --dist loadgroup $(if $(SEED),--random-order-bucket=module --random-order-seed=$(SEED))

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(MEMBERS:=/src) plugins/botorch/src $(wildcard examples/*/src)
	PYTHONPATH=plugins/botorch/src $(BIN)/lint-imports

docs: $(READY)
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/manual

wheels: $(BIN)/uv
	for member in $(MEMBERS); do $(BIN)/uv build --quiet --out-dir dist $$member || exit; done
	$(BIN)/uv build --quiet --out-dir dist/botorch plugins/botorch

# After a change to entry points, public names or stored formats.
snapshots: $(READY)
	$(BIN)/python tools/build_catalogue.py
	$(BIN)/python tools/build_snapshots.py

setup: $(READY)

# With pip, which follows its own configuration to a CPU build of torch where there is one.
botorch: $(READY)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile \
		--constraint constraints.txt --constraint plugins/botorch/constraints.txt \
		--editable plugins/botorch

corpus: $(READY)
	$(BIN)/python tools/build_corpus.py $(if $(DATA),--data $(DATA))

INSTALL := $(addprefix --editable ,$(MEMBERS)) --group dev "benchproof-workflows[packaged-data]" \
	"benchproof-usages[draw]"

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
	$(BIN)/uv pip freeze --python $(BIN)/python --exclude-editable | grep -v -E '^(pip|setuptools|torch)==' > constraints.txt
