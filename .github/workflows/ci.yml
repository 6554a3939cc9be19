name: CI

on:
  push:
    branches: [main]
  pull_request:
  # No lock file is kept, so every run takes the newest release of each dependency. This one
  # notices a release that breaks the course while nobody is changing it.
  schedule:
    - cron: "17 4 1 * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The oldest Python that the course supports, and each month the newest as well.
        python: ${{ fromJSON(github.event_name == 'schedule' && '["3.11", "3"]' || '["3.11"]') }}
    container: python:${{ matrix.python }}
    steps:
      - uses: actions/checkout@v5
      - run: bash .ci/run
