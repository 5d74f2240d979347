name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Lint and test on Linux, on the oldest and the newest Python
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last one is the default, and the first is for `./dev newest`.
          python-version: |
            3.15
            3.11
          cache: pip
      - run: .ci/run

  # Tests that need Xvfb or Linux skip themselves here.
  others:
    name: Test on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    env:
      PYTHONUTF8: "1"
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install --editable '.[dev]'
      - run: python -m mypy
      - run: python -m pytest -m 'not soak' --numprocesses 2

  wheel:
    name: From the wheel to an exported game on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        run: ./dev setup
      - name: Build and install the wheel
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          wheels=(dist/*.whl)
          python -m pip install "${wheels[0]}[export,test]"
      - name: Play the demo, then make, test and export a game
        working-directory: ${{ runner.temp }}
        run: |
          tickwright demo --headless
          tickwright new hop --template platformer
          python -m pytest hop
          tickwright check hop
          tickwright export hop --output out
          out/hop --headless --frames 60 --screenshot hop.png
      - uses: actions/upload-artifact@v4
        with:
          name: pictures-${{ matrix.os }}
          path: ${{ runner.temp }}/*.png
