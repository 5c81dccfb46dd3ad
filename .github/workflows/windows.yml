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
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python run.py app
      - name: Run the demo
        run: |
          export VEHICLE_GUI_SITE="$RUNNER_TEMP/site"
          dist/vehicle-gui/vehicle-gui.exe demo --json | grep appearance
          dist/vehicle-gui/vehicle-gui.exe report 1 "$RUNNER_TEMP/case.pdf"
          dist/vehicle-gui/vehicle-gui.exe doctor
      - uses: actions/upload-artifact@v4
        with:
          name: vehicle-gui-windows
          path: dist/vehicle-gui
