# A tag such as v1.2.3 builds and publishes a release. Started by hand on a branch, this only builds.
name: release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # Each runner can run what it builds.
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
      TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 22

      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          rustup default stable

      - name: Install the packaging tools
        run: |
          python -m pip install maturin==1.17.0 'ziglang==0.17.1; sys_platform == "linux"'
          cd editors/vscode
          npm ci

      - name: Build the archive, the wheel and the extension
        run: python scripts/release --target "$TARGET" --tag "$TAG" --extension

      - name: Build what is for every other platform
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: |
          maturin sdist --out dist
          node editors/vscode/scripts/package.ts --out dist

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  github:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true

      - name: Verify the checksums
        working-directory: dist
        run: sha256sum --check ./*.sha256

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes dist/*

  # Off until the project on PyPI trusts this workflow. docs/contributing.md has the steps.
  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true

      - name: Pick the wheels and the source package
        run: |
          mkdir pypi
          mv dist/*.whl dist/tfsteady-[0-9]*.tar.gz pypi

      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: pypi
