name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: debian:12
      # An init process reaps the children that tests kill. The sanitizers need setarch, which the default
      # seccomp profile forbids.
      options: --init --security-opt seccomp=unconfined
    env:
      CCACHE_DIR: /var/cache/ccache
    steps:
      # Without git the checkout would be no repository, and the lint would find no files.
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: |
            /var/cache/ccache
            /root/.m2/repository
          key: build-${{ github.sha }}
          restore-keys: build-
      - run: .ci/run
