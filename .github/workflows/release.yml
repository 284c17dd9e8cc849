# Builds each system's archive and wheel, and keeps them as the workflow's artifacts. It publishes nothing.
#
# The runners and steps are from `maturin generate-ci github`. The build step is scripts/package instead of maturin's
# action, since the script also makes the archive and puts the trainer in the Linux wheel.
name: Release

on:
  push:
    tags: ["*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # A Linux program needs a C library as new as the one that it was built with, so these runners are the oldest.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-15-intel, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: scripts/package
      - name: Play a tournament with the program and with the wheel
        run: |
          python -m pip install target/dist/*.whl
          target/release/salad tournament tricks learned heuristic --games 40 --seed 1 --out from-program
          salad tournament tricks learned heuristic --games 40 --seed 1 --out from-wheel
          cmp from-program/games.csv from-wheel/games.csv
      - uses: actions/upload-artifact@v6
        with:
          name: salad-${{ matrix.runner }}
          path: target/dist

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: salad-sdist
          path: dist
