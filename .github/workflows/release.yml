# Builds the installers for a version tag and attaches them to a draft release.
# This workflow has not been run, and neither have the Windows and macOS builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux program runs on no system older than the one that builds it.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb libglib2.0-bin
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress -y
      - run: python installer/build.py
      - name: Run the frozen program
        run: >
          build/frozen/clinical-ml-workbench/workbench classify
          resources/workbench_resources/samples/heart-disease.arff -m logistic -m c45
      - if: runner.os == 'Linux'
        run: sudo "$(which python)" installer/smoke_test.py
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
