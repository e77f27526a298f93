PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
DEMO := $(BIN)/ilk --index .demo
installed = "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("$(1)"))')"

.PHONY: demo test test-tools bench-tools fuzz references pins

demo: .venv/installed
	$(DEMO) index $(call installed,stdlib) $(call installed,purelib)
	$(DEMO) families
	$(DEMO) search -n 5 "parse a date from a string"

test: test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --dist worksteal

test-tools: .venv/installed-test

# Kernels with bounds checks are cached apart, so that they never slow down other runs.
fuzz: test-tools
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/checked-kernels $(BIN)/pytest \
		--hypothesis-profile fuzz tests/text tests/search/test_query.py tests/words/test_spelling.py

references: .venv/installed
	$(BIN)/python -m tools.references

bench-tools: test-tools
	$(INSTALL) --editable ".[bench]"
	$(BIN)/python tools/install_gensim.py

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[test]"
	touch .venv/installed $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

pins: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --universal --python-version $$(cat .python-version) --upgrade \
		--extra test pyproject.toml --output-file constraints.txt
