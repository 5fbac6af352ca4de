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
          python-version: "3.x"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make bundle
      - name: Try the promise with fresh seeds
        run: |
          for _ in 1 2 3 4 5; do
            export PROMISE_SEED="$RANDOM$RANDOM"
            echo "To repeat this round, set PROMISE_SEED=$PROMISE_SEED"
            .venv/bin/pytest tests/promise/test_promise_properties.py
          done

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
