PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BENCHMARKS ?= worst_case limits options proving cliques search simulation readers evaluate decoding commands

PYTEST := $(BIN)/python -m pytest -n auto --dist loadgroup --no-loadscope-reorder
LOWEST := .venv-lowest

.PHONY: run test test-slow test-lowest lint mutants benchmark findings clean

run: $(VENV)/.installed
	$(BIN)/python -m proofcheck theorem 4.1

test: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/.installed-dev
	$(PYTEST) -m slow

test-lowest:
	$(PYTHON) -m venv $(LOWEST)
	$(PYTHON) tools/lowest_versions.py > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check \
		--constraint $(LOWEST)/constraints.txt ".[learn,files,cluster]" pytest
	rm -rf build
	$(LOWEST)/bin/pytest -q -W default --import-mode=importlib -o pythonpath= tests/test_installed.py

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

mutants: $(VENV)/.installed-dev
	$(BIN)/python tools/mutants.py

benchmark: $(VENV)/.installed-dev
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit; done

findings: $(VENV)/.installed-dev
	$(BIN)/python docs/findings.py

clean:
	rm -rf $(VENV) $(LOWEST) build dist *.egg-info

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
	"proofcheck needs Python 3.11 or later; name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.installed: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@ $(VENV)/.installed
