# Installs Tabhand as a user would, runs a goal in a real browser, and removes it again.
name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  install:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel, ubuntu-22.04]
        # The second is too old, so the installer must fetch one.
        python: ["3.13", "3.10"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Choose the installer
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            echo 'INSTALL=powershell -ExecutionPolicy Bypass -File installers/install.ps1' >>"$GITHUB_ENV"
            printf '%s\n' "$LOCALAPPDATA\\Microsoft\\WindowsApps" >>"$GITHUB_PATH"
          else
            echo 'INSTALL=sh installers/install.sh' >>"$GITHUB_ENV"
            echo "$HOME/.local/bin" >>"$GITHUB_PATH"
          fi
      - name: Install
        run: $INSTALL --profile "$RUNNER_TEMP/profile"
      - name: Install again, without the hub
        run: tabhand install --profile "$RUNNER_TEMP/profile"
        env:
          HF_HUB_OFFLINE: "1"
      - name: Run a goal
        run: tabhand demo --headless
      - name: Start the launcher
        run: |
          tabhand doctor >doctor.txt || true  # No browser is open, so its last check fails.
          cat doctor.txt
          grep -E '^ok +Host' doctor.txt
      - name: Uninstall
        run: |
          folder=$(dirname "$(tabhand extension-path | tr -d '\r')")
          $INSTALL --uninstall --delete-data
          test ! -e "$folder"
