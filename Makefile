PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: lab quick test test-thorough test-installing test-site lint book site refresh bench

lab: $(READY)
	$(BIN)/rpgkit lab

# What needs no browser, no book and no notebook kernel, less the games' fights and what is marked slow.
NOT_QUICK := tests/browser tests/cli/test_check.py tests/cli/test_check_as_found.py \
	tests/cli/test_play_browser.py tests/cli/test_site_files.py tests/test_book.py \
	tests/test_french_book.py tests/test_navigation.py tests/test_released_book.py \
	$(wildcard tests/systems/*/test_fights.py)

quick: $(READY)
	$(BIN)/python -m pytest --numprocesses=2 --dist=worksteal -m "not slow and not thorough" $(NOT_QUICK:%=--ignore=%)

test: $(READY)
	$(BIN)/python -m pytest --numprocesses=2 --dist=worksteal -m "not thorough"

# Long ways through ground that `make test` also covers, kept apart to hold it to 15 minutes.
test-thorough: $(READY)
	$(BIN)/python -m pytest --numprocesses=2 --dist=worksteal -m thorough

# Two clean installs, of the lowest declared versions and of the newest: too slow for every run.
test-installing: $(READY)
	$(BIN)/python -m pytest tests/browser/test_installing.py

lint: $(READY) node_modules
	npx eslint .
	npx tsc
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

book: $(READY)
	$(BIN)/sphinx-build -W --keep-going -q book book/_build/html

site: $(READY)
	$(BIN)/rpgkit translate --out book/_build/fr
	$(BIN)/rpgkit site --translation fr=book/_build/fr

test-site: site
	$(BIN)/python -m pytest tests/browser/test_live_site*.py

refresh: $(READY)
	$(BIN)/python book/navigation.py
	$(BIN)/rpgkit check --refresh book notebooks

bench: $(READY) .venv/rivals/stormpy
	$(BIN)/python -m tests.benchmarks $(ONLY)

# d20 needs an old lark, which would replace Jupyter's, so the rivals have a folder of their own.
.venv/rivals/stormpy: | $(READY)
	$(BIN)/python -m pip install --quiet --target .venv/rivals "d20==1.1.*" "dyce==0.7.*" "stormpy==2.0.*"

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
