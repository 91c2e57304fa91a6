# make demo    infer English-French into outputs/eng-fra.tsv and .html; DATA=folder and PAIR=eng-spa choose others
# make test    run the tests; those on the large corpora need LEXWEAVE_TEST_DATA
# make lint    check style, types and the order of the layers

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
DATA = data/everyday
PAIR = eng-fra

.PHONY: demo test lint
.NOTPARALLEL:

demo: $(VENV)/.installed
	$(BIN)/lexweave demo
	$(BIN)/lexweave run "$(DATA)" --pair "$(PAIR)" --format html

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lexweave needs Python 3.11 or newer; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.installed: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed
