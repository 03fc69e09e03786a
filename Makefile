PYTHON ?= python3
PORT ?= 8000
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: run test test-slow lint lock

run: .venv/installed
	@exec $(BIN)/pelicat serve --port $(PORT)

test: .venv/installed-dev browser
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

test-slow: .venv/installed-dev browser
	$(BIN)/pytest -n auto --dist worksteal -m slow $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

.PHONY: browser
browser: .venv/installed-dev
	@$(BIN)/python -c "from scoring.browser.chromium import find_chromium; exit(not find_chromium())" \
		|| $(BIN)/playwright install chromium-headless-shell \
		|| echo "No Chromium: the tests that need it will be skipped, and listed at the end."

lock: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) ".[dev,production]"
	@touch $@ .venv/installed
