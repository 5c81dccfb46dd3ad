#!/usr/bin/env bash
# Runs the built Linux app's demo and window as on a control room PC: no Python on PATH, no network.
# Needs xvfb, xdotool and leave to make a network namespace. Usage: packaging/try_app.sh [APP_FOLDER]
set -euo pipefail
app="$(realpath "${1:-$(dirname "$0")/../dist/vehicle-gui}")/vehicle-gui"

if [ -z "${INSIDE_XVFB:-}" ]; then
    INSIDE_XVFB=1 exec xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" bash "$0" "$@"
fi

home="$(mktemp -d)"
pid=
trap '[ -z "$pid" ] || kill "$pid" 2>/dev/null || true; rm -rf "$home"' EXIT
cd "$home"
offline=(unshare --net --map-root-user env -i PATH=/nowhere HOME="$home" LANG=C.UTF-8
    DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" "$app")

"${offline[@]}" demo --site site >cases.txt &
pid=$!
until xdotool search --onlyvisible --name vehicle-gui >/dev/null; do
    kill -0 "$pid" || { echo "The app ended before it showed a window." >&2; exit 1; }
    [ "$SECONDS" -lt 600 ] || { echo "No window after ten minutes." >&2; exit 1; }
    sleep 1
done
cat cases.txt
grep -q appearance cases.txt
"${offline[@]}" report 1 case.pdf --site site
"${offline[@]}" doctor --site site
kill -0 "$pid"
echo "The app ran its demo, showed its window and wrote a report."
