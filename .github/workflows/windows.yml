name: Windows app

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt --editable ".[app]"
      - run: python -m PyInstaller --noconfirm packaging/vehicle-gui.spec
      - name: Run the demo
        shell: bash
        run: dist/vehicle-gui/vehicle-gui.exe demo --json --site "$RUNNER_TEMP/site" | grep appearance
      - uses: actions/upload-artifact@v4
        with:
          name: vehicle-gui-windows
          path: dist/vehicle-gui
