PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FOLDERS := cli core grammars lab languages learners plugins worlds
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo test lint benchmarks

demo: $(VENV)/.hayek
	$(BIN)/hayek train --seconds 60 --jobs 2 --out $(DEMO)
	$(BIN)/hayek solve $(DEMO) examples/instances.txt --draw
	$(BIN)/hayek eval $(DEMO) --untrained

test: $(VENV)/.test
	$(BIN)/pytest -n 2 --dist loadgroup

# mypy and import-linter cannot follow an editable install, so they get the package as a wheel lays it out.
lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lint && mkdir -p build/lint
	cp -R api build/lint/hayek && cp -R $(FOLDERS) build/lint/hayek
	cp -R examples/tierra/hayek_tierra examples/linear/*.py examples/wealth_tax/*.py benchmarks pyproject.toml build/lint
	cd build/lint && $(abspath $(BIN))/mypy --cache-dir ../mypy -p hayek -p hayek_tierra -m hayek_linear -m hayek_wealth_tax -p benchmarks
	cd build/lint && $(abspath $(BIN))/lint-imports --no-cache

benchmarks: $(VENV)/.benchmarks
	$(BIN)/python -m benchmarks.bidding
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.training
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.reading

$(VENV)/.hayek: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.hayek
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@
