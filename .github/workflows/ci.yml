name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: .ci/run

  # Reading, access, queries and building: the tests that need no browser, model or other tool.
  core:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - name: Keep the line ends of the tests' files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pip install --editable ".[dev]"
      - run: teaparty build -w examples/town
      # test_limits.py measures with the `resource` module, which Windows lacks.
      - run: >-
          pytest -n 2 --dist loadfile --ignore tests/reading/test_limits.py
          tests/reading tests/seats tests/queries tests/sites/test_build.py tests/test_incremental.py

  wheels:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: make wheels

  docs:
    needs: test
    runs-on: ubuntu-latest
    concurrency: docs-${{ github.ref }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pip install .
      - run: mkdocs build --strict --site-dir "$RUNNER_TEMP/docs"
      # Set the variable DOCS_PROJECT to a Pages project that exists, and the two secrets.
      - name: Deploy
        if: github.event_name == 'push' && vars.DOCS_PROJECT != ''
        working-directory: ${{ runner.temp }}
        env:
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_API_TOKEN }}
          CLOUDFLARE_ACCOUNT_ID: ${{ secrets.CLOUDFLARE_ACCOUNT_ID }}
          PROJECT: ${{ vars.DOCS_PROJECT }}
        run: npx --yes wrangler@4 pages deploy docs --project-name "$PROJECT" --branch main
