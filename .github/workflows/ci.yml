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
        python: ["3.11", "3.x"]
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
          python-version: "3.x"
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
