# Builds an archive for each system with scripts/release. For a tag, it puts them into a draft of a release.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: player
          path: assets/player
      - uses: actions/upload-artifact@v4
        with:
          name: archive-linux
          path: target/dist/*.tar.gz*
  desktop:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.100
      # With it, OpenH264 is built with its SIMD code.
      - uses: ilammy/setup-nasm@v1
        if: runner.os == 'Windows'
      # The player is the same on every system.
      - uses: actions/download-artifact@v4
        with:
          name: player
          path: assets/player
      - run: scripts/release --keep-player
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          path: target/dist/*.zip*
  publish:
    if: github.ref_type == 'tag'
    needs: desktop
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md." shaderstep-*
        env:
          GH_TOKEN: ${{ github.token }}
