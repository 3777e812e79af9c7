# From a tag such as v1.2.3: the playground on GitHub Pages, and a release with a binary for each system.
# The repository needs Pages set to deploy from Actions, and its github-pages environment must allow tags.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: gelt-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable
      - run: cargo install --locked --profile dist --path . --root staged
      - name: Try it
        run: test "$(staged/bin/gelt --json -e 'mean(fractions(2d6))')" = 7
      - name: Pack it
        run: |
          mv staged/bin "$NAME"
          cp README.md LICENSE-* "$NAME"
          mkdir packed
          if [ "$RUNNER_OS" = Windows ]; then 7z a "packed/$NAME.zip" "$NAME"; else tar czf "packed/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: gelt-${{ matrix.target }}
          path: packed

  playground:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update --no-self-update stable && rustup default stable
      - run: .ci/web
        env:
          CHROMIUM: /usr/bin/google-chrome
      - uses: actions/upload-pages-artifact@v3
        with:
          path: web/dist

  publish:
    needs: [binary, playground]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: gelt-*
          merge-multiple: true
      - id: pages
        uses: actions/deploy-pages@v4
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes gelt-*
        env:
          GH_TOKEN: ${{ github.token }}
