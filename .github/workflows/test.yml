name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

jobs:
  # The end-to-end tests need Debian's Chromium, X server and documentation, and install them.
  linux:
    name: Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: rust:1.95-bookworm
      # Tests look for orphans, which something has to reap. Chromium needs more shared memory than the default.
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: cargo xtask test

  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: macOS, runner: macos-15 }
          - { name: Windows, runner: windows-2025 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy --no-self-update
          rustup default 1.95
      - run: npm ci --no-audit --no-fund
      # The Linux job leaves the app out of its lint for these systems.
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --workspace --locked --no-fail-fast
      - name: Install Chrome for Testing
        run: |
          installed=$(npx --yes @puppeteer/browsers@2 install chrome@stable --path "$RUNNER_TEMP/browsers" | tail -n 1)
          echo "TABREIN_BROWSER=${installed#* }" >> "$GITHUB_ENV"
      # It installs, starts the browser, does a job through MCP, and fails unless the site's server saw it done.
      - name: Run the demo
        run: cargo run --locked --package tabrein -- demo
