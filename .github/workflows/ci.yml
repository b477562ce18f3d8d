name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # .ci/run would install this itself, but only root can.
      - run: sudo apt-get update && sudo apt-get install -y strace
      - run: .ci/run
