name: Rerun a few cells

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  rerun:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Rerun this week's cells and check them against the baseline
        run: make repro PROFILE=paper ROTATION=$(( $(date +%s) / 604800 ))
      - if: always()
        run: git diff reports/paper/results.csv
