# Tests and lints every push and pull request, and publishes the site from main.
# In the repository's settings, Pages must have "GitHub Actions" as its source.
name: Site

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      # The build installs its pinned compiler from conda-forge with micromamba.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # It holds the tools, and a record of the files that clang-tidy has passed.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/linear-factors
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/lib/environments.js') }}
      - run: npm test -- --project node --project site --project site-slow
      - run: npm run lint
      - if: github.event_name != 'pull_request'
        run: npm run build
      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v5
        with:
          path: demo/dist

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
