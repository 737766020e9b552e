name: Tunings

on:
  push:
  schedule:
    - cron: '17 3 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: Check that the headers match the results
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: scripts/regenerate --check

  test:
    name: Run every test, on every supported CCCL, with CUDA 12.9 and Clang, and under sanitizers
    if: github.event_name != 'push'
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v5
      # scripts/test installs CUDA 12.9 with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test --all
      - run: scripts/lint --all

  retune:
    name: Retune, and propose the rows that changed
    if: github.event_name != 'push'
    # The runner needs the CUDA Toolkit, pip, git and gh.
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 360
    # Two searches on one GPU would spoil each other's timings.
    concurrency: retune
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - run: scripts/retune --every-cccl --native --workloads db/workloads.json
      - run: scripts/propose-tunings
        env:
          GH_TOKEN: ${{ github.token }}
