PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
SELECTION = $(if $(PROFILE),--profile '$(PROFILE)') $(if $(ONLY),--only '$(ONLY)') $(if $(JOBS),--jobs '$(JOBS)')
SELECTION += $(if $(filter-out 0,$(MISSING)),--missing) $(if $(CLUSTER),--cluster '$(CLUSTER)')

export MLFLOW_DISABLE_TELEMETRY := true

.PHONY: repro report test test-slow lint baseline ui install install-ray

repro: $(INSTALLED) $(if $(CLUSTER),install-ray)
	@$(BIN)/pointerlab repro $(SELECTION) $(if $(ROTATION),--rotation '$(ROTATION)')

report: $(INSTALLED)
	@$(BIN)/pointerlab report $(if $(PROFILE),--profile '$(PROFILE)')

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -q --ignore tests/slow

test-slow: install-ray
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -q tests/slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

baseline: $(INSTALLED)
	@$(BIN)/pointerlab baseline $(SELECTION)

ui: $(INSTALLED)
	$(BIN)/mlflow ui

install: $(INSTALLED)

install-ray: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[ray]'

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pointerlab needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	@touch $@
