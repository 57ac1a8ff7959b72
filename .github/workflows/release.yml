# A version tag builds every package and attaches it to a draft release. Nothing is sent to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: python packaging/notices.py --upstream
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Build the wheel, and with it the binary
        run: pip install 'maturin>=1.9,<2' && maturin build --profile dist --out dist
      - name: Pack the archive and the npm packages
        run: |
          binary=target/dist/rutter
          if [ "$RUNNER_OS" = Windows ]; then binary=$binary.exe; fi
          node packaging/npm/pack.mjs "$binary" dist
          name=rutter-$(rustc --print host-tuple)
          mkdir "$name"
          cp "$binary" README.md LICENSE LICENSE-THIRD-PARTY "$name"
          "$binary" man "$name/man"
          tar -czf "dist/$name.tar.gz" "$name"
      - name: Install the wheel and explore with it
        run: pip install --no-index dist/*.whl && rutter explore Workspace
      - name: Keep one copy of the package that all platforms share
        if: matrix.os != 'ubuntu-22.04'
        run: rm dist/rutter-mcp-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo package --workspace --locked

  draft:
    if: github.ref_type == 'tag'
    needs: [build, crates]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cd dist && sha256sum rutter* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
