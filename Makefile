PYTHON ?= python3 python3.14 python3.13 python3.12 python3.11
CORPUS ?= ../shared/conformance
BIN := .venv/bin
INSTALLED := .venv/installed
NODE_MODULES := node_modules/.package-lock.json
WEB := services/mag18_gateway/static/main.js
WEB_SOURCES := package-lock.json docs/rules.md \
	$(shell find services/mag18_gateway/web libs/typescript_client/src protos -name generated -prune -o -type f -print 2>/dev/null)
STUBS ?= libs
RELEASED_API := protos/released.binpb

.DEFAULT_GOAL := help
.PHONY: help install node_modules typescript programs run demo test wheel upgrade lint format protos reference freeze lock conformance playouts bench cluster chaos

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## /{printf "  make %-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

install: $(INSTALLED) $(WEB) ## Install everything into .venv; the command is .venv/bin/mag18

$(INSTALLED): pyproject.toml requirements.lock
	@tools/make-venv $(PYTHON)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --no-build-isolation --editable .
	touch $@

$(WEB): $(WEB_SOURCES) | $(INSTALLED)
	$(BIN)/python -m tools.web_build

node_modules: $(NODE_MODULES)

$(NODE_MODULES): package-lock.json
	npm ci --loglevel error --ignore-scripts
	touch $@

typescript: node_modules ## Build the TypeScript SDK, and pack it into dist/ for npm
	mkdir -p dist && npm pack --loglevel error --workspace mag18-client --pack-destination dist

programs: install ## Fetch from conda-forge the programs that the tests of the README and deploy/ need
	$(BIN)/python -m tools.programs .venv/programs

run: install ## Serve on this machine, keeping the data across restarts
	@exec $(BIN)/mag18 serve

demo: install ## Have bots play a whole game on a throwaway backend
	@$(BIN)/mag18 demo

test: install ## Run the tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile

wheel: install ## Use the wheel in an empty environment with no Redis on PATH, and check the lock on other platforms
	$(BIN)/pytest tests/wheel/installed.py tests/wheel/platforms.py

upgrade: install ## Install the last release from the history, and check that its data and its programs still work
	$(BIN)/pytest tests/upgrade/released.py

lint: install node_modules ## Check style, types, import arrows, protos and their stubs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code
	$(BIN)/buf breaking --against $(RELEASED_API)
	@stubs=$$(mktemp -d) && trap 'rm -r $$stubs' EXIT && $(MAKE) --silent protos STUBS=$$stubs && \
		diff --recursive --brief --exclude '__*' --exclude openapi.json $$stubs/mag18_api/v1 libs/mag18_api/v1 || \
		{ echo "The stubs are not current. Run: make protos"; exit 1; }

format: install node_modules ## Format the code and the protos
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(BIN)/buf format --write
	npm run --silent format

protos: $(INSTALLED) ## Generate the Python stubs from protos/
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m grpc_tools.protoc -I protos \
		--python_out=$(STUBS) --mypy_out=quiet:$(STUBS) protos/mag18_api/v1/*.proto

reference: $(INSTALLED) ## Generate the API reference in docs/api, and openapi.json, from the protos and the refusals
	$(BIN)/python -m tools.reference

freeze: install ## Record the protos as released, so that `make lint` refuses a change that breaks them
	$(BIN)/buf build --exclude-source-info --output $(RELEASED_API)

lock: ## Pin the dependencies of pyproject.toml in requirements.lock
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.lock

conformance: install ## Check the rules against every case under CORPUS=DIR
	@$(BIN)/python -m tests.conformance $(CORPUS)

playouts: install ## Play GAMES=2000 random games across all variants, checking the invariants
	@$(BIN)/python -m tests.playouts $(or $(GAMES),2000)

cluster: install ## Serve in the production shape: a Redis Cluster, two of each service, and HAProxy
	@exec $(BIN)/python -m deploy.cluster

chaos: programs ## Play on such a cluster through FAULTS=100 faults and MOVES=50000 moves, then check everything
	@exec $(BIN)/python -m tests.chaos --faults $(or $(FAULTS),100) --moves $(or $(MOVES),50000) --seed $(or $(SEED),18) \
		--pause $(or $(PAUSE),0) $(if $(REPLICAS_REQUIRED),--replicas-required $(REPLICAS_REQUIRED))

bench: install ## Measure the engine against its targets
	@$(BIN)/python -m benchmarks $(CORPUS)
