# Builds the installers. docs/platforms.md lists the secrets; without them, the installers are unsigned.
name: Package

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    name: ${{ matrix.name }}
    needs: test
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu with WebKitGTK 4.1: a binary needs at least the glibc that it was built on.
          - { name: linux-x86_64, runner: ubuntu-22.04, installer: "*.AppImage" }
          - { name: macos-arm64, runner: macos-15, installer: "*.dmg" }
          - { name: macos-x86_64, runner: macos-15-intel, installer: "*.dmg" }
          - { name: windows-x86_64, runner: windows-2025, installer: "*-setup.exe" }
    defaults:
      run:
        shell: bash
    env:
      PROJECT_URL: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --no-self-update
          rustup default 1.95

      - name: Install what the AppImage's tools need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            file libayatana-appindicator3-dev libfuse2 librsvg2-dev patchelf xdg-utils
      - name: Build the .deb and the AppImage
        if: runner.os == 'Linux'
        env:
          APPIMAGE_GPG_KEY: ${{ secrets.APPIMAGE_GPG_KEY }}
          APPIMAGETOOL_SIGN_PASSPHRASE: ${{ secrets.APPIMAGE_GPG_PASSPHRASE }}
        run: |
          if [ -n "$APPIMAGE_GPG_KEY" ]; then
            gpg --batch --import <<< "$APPIMAGE_GPG_KEY"
            SIGN_KEY=$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" && !seen++ { print $10 }')
            # Otherwise a signature that fails is left out in silence.
            export SIGN_KEY APPIMAGETOOL_FORCE_SIGN=1
          fi
          cargo xtask package --url "$PROJECT_URL" --appimage

      - name: Build the .dmg
        if: runner.os == 'macOS'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: cargo xtask package --url "$PROJECT_URL"

      - name: Build the NSIS installer
        if: runner.os == 'Windows'
        env:
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        # Git's bash would put its own link and tar before Windows'.
        shell: pwsh
        run: cargo xtask package --url $env:PROJECT_URL

      - name: Check that the installer is there
        env:
          INSTALLER: ${{ matrix.installer }}
        run: compgen -G "dist/$INSTALLER"
      - uses: actions/upload-artifact@v4
        with:
          name: tabrein-${{ matrix.name }}
          path: dist
          if-no-files-found: error
