# Checks every pull request, and publishes the default branch to Cloudflare Pages.
#
# In the repository's settings, set
#   the variable TEAPARTY_SITE   git+https://host/repo@tag, or a wheel's URL: teaparty-site is not on PyPI
#   the variable TEAPARTY_SEATS  the seats to publish, as in ["public", "k"]; without it, none is
#   the secrets CLOUDFLARE_API_TOKEN and CLOUDFLARE_ACCOUNT_ID
#
# site/ and teaparty's cache hold private text. Never upload either as an artifact, and never
# put either in the cache of a public repository.
name: TeaParty

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  contents: read

env:
  SOURCE: ${{ vars.TEAPARTY_SITE }}
  # Anyone can read the logs of a public repository, so there they name nothing hidden.
  TEAPARTY_PUBLIC_LOG: ${{ !github.event.repository.private }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pip install "${SOURCE:?set the repository variable TEAPARTY_SITE}"
      - run: teaparty check
      - run: teaparty verify
      - name: Who gains and who loses
        if: ${{ !cancelled() && github.event_name == 'pull_request' && github.event.repository.private }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: teaparty access diff "$BASE" --markdown >> "$GITHUB_STEP_SUMMARY"

  deploy:
    if: github.event_name == 'push' && github.ref_name == github.event.repository.default_branch && vars.TEAPARTY_SEATS != ''
    needs: check
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        seat: ${{ fromJSON(vars.TEAPARTY_SEATS) }}
    concurrency: deploy-${{ matrix.seat }}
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
      - run: pip install "${SOURCE:?set the repository variable TEAPARTY_SITE}"
      - run: npm install --global wrangler@4
      # Where a project's `access.deploy` names another seat that agrees, add `--as` that seat.
      # Without --prune-all, what you withdraw stays readable at each old deployment's own address.
      - run: teaparty deploy --seat "$SEAT" --prune-all
        env:
          SEAT: ${{ matrix.seat }}
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_API_TOKEN }}
          CLOUDFLARE_ACCOUNT_ID: ${{ secrets.CLOUDFLARE_ACCOUNT_ID }}
