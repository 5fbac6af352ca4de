PYTHON ?= python3
CONDA ?= micromamba
BIN := .venv/bin
INSTALLED := .venv/.installed
WEB := web/node_modules/.installed
TOOLS := tests/tools/node_modules/.installed

.PHONY: demo test lint bundle bench wheels

demo: bundle
	$(BIN)/teaparty build -w examples/town
	$(BIN)/teaparty serve -w examples/town

test: lint bundle $(TOOLS)
	.ci/find-tools
	.ci/find-chromium
	$(BIN)/python tests/small_model.py
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd web && npm run --silent lint

wheels: .tools/uv
	.tools/uv/bin/python .ci/check-wheels

.tools/uv:
	$(PYTHON) -m venv $@ && $@/bin/pip install --quiet --disable-pip-version-check uv

# make bench VAULT=~/notes BENCH="--tenfold --cap 360"
bench: bundle .tools/hugo .tools/zensical
	$(BIN)/python benchmarks/speed.py $(if $(VAULT),"$(VAULT)") $(BENCH) \
		--hugo "$(CURDIR)/.tools/hugo/bin/hugo" --zensical "$(CURDIR)/.tools/zensical/bin/zensical"

.tools/hugo:
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/$@" --override-channels -c conda-forge hugo

.tools/zensical:
	$(PYTHON) -m venv $@ && $@/bin/pip install --quiet --disable-pip-version-check zensical

bundle: $(INSTALLED)
	node web/build.mjs
	$(BIN)/python -m compileall -q teaparty_site

%/node_modules/.installed: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

$(INSTALLED): pyproject.toml $(WEB)
	@test -x $(BIN)/python || $(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed. Name one, as in: make demo PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev,semantic]"
	@touch $@
