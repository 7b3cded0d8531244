PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist worksteal

# Paths that limit the second run of the tests. Empty for all.
ON_POSTGRESQL ?=

# Where PyTorch publishes its CPU builds.
PIP_FIND_LINKS ?= https://download.pytorch.org/whl/cpu/torch/

.PHONY: install neural demo test lint lock messages

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch .venv/runnable $@

# Only what the site needs, at the same pins, without the tools for tests and linting.
.venv/runnable: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	touch $@

neural: .venv/runnable
	PIP_FIND_LINKS="$(PIP_FIND_LINKS)" $(BIN)/pip install --quiet --requirement requirements-neural.txt

demo: .venv/runnable
	$(BIN)/python manage.py demo

test: install
	$(PYTEST)
	$(BIN)/python -m tests.support.services $(PYTEST) $(ON_POSTGRESQL)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. Brings each catalogue up to date with the code, and compiles it.
# NEW=it starts one for Italian.
messages: install
	$(BIN)/django-admin makemessages $(or $(NEW:%=--locale %),--all) --settings tests.settings --pythonpath .
	cd energyminder && ../$(BIN)/django-admin compilemessages

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--output-file requirements.txt pyproject.toml
