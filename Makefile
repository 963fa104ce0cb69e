# Each target sets up what it needs: a virtual environment, the pinned tools, and a build.
PYTHON ?= python3
# The Cargo profile of the extension. With `dev`, it shares one build with the Rust tests.
export RUST_PROFILE ?= release
BIN := .venv/bin
RUST_ROOTS := . benches/rust fuzz
# Each release of Rust brings new lints, so one release does the linting. Any recent one can build.
LINT_RUST := 1.95.0
LINT_CARGO = $(if $(findstring $(LINT_RUST),$(shell cargo --version)),,rustup run --install $(LINT_RUST) )cargo
export PATH := $(CURDIR)/$(BIN):$(PATH)
export PIP_QUIET := 1
# Packages are compiled as they are first imported, and the tests' many processes share the result.
unexport PYTHONDONTWRITEBYTECODE
# Under `make --jobs`, cargo would look for a job server that it has not been given.
unexport MAKEFLAGS MFLAGS

.PHONY: demo bench test test-rust test-arm test-environments test-rest lint lint-python lint-rust format install browser lock

demo: install
	$(BIN)/showdown benchmark -n 24

test: test-rust install browser
	$(BIN)/pytest -n auto

# With the whole workspace, dependencies get the same features as in the extension's build.
test-rust:
	cargo test --locked --workspace

# The engine's tests on NEON, under emulation, but for those that would take too long there. It needs
# `rustup target add aarch64-unknown-linux-gnu`, and Debian's qemu-user, gcc-aarch64-linux-gnu and
# libc6-dev-arm64-cross.
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER ?= aarch64-linux-gnu-gcc
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER ?= qemu-aarch64 -L /usr/aarch64-linux-gnu
test-arm:
	cargo test --locked --target aarch64-unknown-linux-gnu --test engine -- \
		--skip every_board --skip every_flop --skip all_seven_card --skip far_longer_solve

# Two sets of checks need virtual environments of their own. This one fits in CI.
test-environments: install
	$(BIN)/pytest -q -m slow tests/install/test_oldest_dependencies.py
	scripts/test-frameworks inspect verifiers03

# All that CI leaves out: the other frameworks, the installs and the exhaustive tests.
test-rest: install browser
	scripts/test-frameworks data lmeval verifiers04
	$(BIN)/pytest -m slow --ignore tests/install/test_oldest_dependencies.py

# Prints the table of docs/performance.md.
bench: install
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements/bench.txt
	$(BIN)/pytest benches --turns 3 --benchmark-quiet --benchmark-json target/benchmarks.json
	$(BIN)/python benches/table.py target/benchmarks.json

lint: lint-rust lint-python

lint-python: install
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# Clippy builds apart, because it configures PyO3 anew and the extension's build would start over.
lint-rust: .venv/.ready
	for root in $(RUST_ROOTS); do \
		$(LINT_CARGO) fmt --manifest-path $$root/Cargo.toml --all --check && \
		$(LINT_CARGO) clippy --manifest-path $$root/Cargo.toml --target-dir target/clippy --locked \
			--workspace --all-targets --no-default-features -- -D warnings || exit; \
	done

format: .venv/.ready
	for root in $(RUST_ROOTS); do $(LINT_CARGO) fmt --manifest-path $$root/Cargo.toml --all; done
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

install: .venv/.ready
	VIRTUAL_ENV="$(CURDIR)/.venv" $(BIN)/maturin develop --profile $(RUST_PROFILE) --locked --quiet

# The report's tests drive a real browser: the system's if there is one, else Playwright's own.
browser: .venv/.ready
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
		if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; \
		then apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; \
		else $(BIN)/playwright install chromium; fi

# Run this after changing a dependency in pyproject.toml.
lock: .venv/.ready
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o requirements/dev.txt
	scripts/test-frameworks --lock

.venv/.ready: requirements/dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile --constraint requirements/dev.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements/dev.txt
	touch $@
