PYTHON ?= python3
PORT ?= 8000
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable

.PHONY: run dev test test-slow admit lint lock

run: .venv/installed
	@exec $(BIN)/pelicat serve --port $(PORT)

# With Django's debug pages, and started again whenever a file changes.
dev: .venv/installed-dev
	@PELICAT_DEBUG=1 exec $(BIN)/watchfiles --sigint-timeout 10 "$(BIN)/pelicat serve --port $(PORT) --processes 1" \
		arena config jobs leaderboard scoring submissions templates

test: .venv/installed-dev browser
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

test-slow: .venv/installed-dev browser
	$(BIN)/pytest -n auto --dist worksteal -m slow $(ARGS)

admit: .venv/installed-dev browser
	$(BIN)/python -m tests.admission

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
	@$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing into .venv. The first time takes a minute."
	@$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) ".[dev,production]"
	@touch $@ .venv/installed
