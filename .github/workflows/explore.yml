# Looks for what the fixed seeds of the ordinary tests miss. Keep each find as a test.
name: Explore

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  properties:
    runs-on: ubuntu-latest
    timeout-minutes: 60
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
      - run: make bundle
      - name: Try the promise with fresh seeds
        run: .venv/bin/python tests/promise/explore.py 10000
      - name: Damage hidden text with a fresh seed
        run: |
          export DAMAGE_SEED="$RANDOM"
          echo "To repeat this, set DAMAGE_SEED=$DAMAGE_SEED"
          .venv/bin/pytest tests/promise -k damage

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        reader: [markup, header, records]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make bundle && .venv/bin/pip install atheris
      # The fuzzer prints a find and goes on, so its output decides whether the job fails.
      - name: Fuzz for ten minutes
        shell: bash
        env:
          READER: ${{ matrix.reader }}
        run: |
          .venv/bin/python tests/fuzz/run.py "$READER" 600 | tee "$RUNNER_TEMP/finds"
          if grep -q '^FOUND' "$RUNNER_TEMP/finds"; then exit 1; fi
