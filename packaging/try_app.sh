#!/usr/bin/env bash
# Runs the built Linux app's demo as on a control room's PC, with no Python on PATH and no network,
# and opens every page of its window. Needs xvfb, xdotool and leave to make a network namespace.
# Usage: packaging/try_app.sh [APP_FOLDER]
set -euo pipefail
app="$(realpath "${1:-$(dirname "$0")/../dist/vehicle-gui}")/vehicle-gui"

if [ -z "${INSIDE_XVFB:-}" ]; then
    INSIDE_XVFB=1 exec xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" bash "$0" "$@"
fi

fail() { echo "$1" >&2; exit 1; }

home="$(mktemp -d)"
pid=
trap '[ -z "$pid" ] || { kill "$pid"; wait "$pid"; } 2>/dev/null || true; rm -rf "$home"' EXIT
cd "$home"
offline=(unshare --net --map-root-user env -i PATH=/nowhere HOME="$home" LANG=C.UTF-8
    VEHICLE_GUI_SITE=site DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" "$app")

"${offline[@]}" demo >cases.txt &
pid=$!
until window="$(xdotool search --onlyvisible --name '^site .* vehicle-gui$')"; do
    kill -0 "$pid" || fail "The app ended before it showed its window."
    [ "$SECONDS" -lt 600 ] || fail "No window after ten minutes."
    sleep 1
done
cat cases.txt
grep -q appearance cases.txt || fail "The demo found no clone."

# A page is imported when it is first shown, so only this shows that the app has all that it needs.
xdotool windowfocus --sync "$window"
for page in 1 2 3 4 5 6 7 8; do
    xdotool key "ctrl+$page"
    sleep 3
done
"${offline[@]}" report 1 case.pdf
"${offline[@]}" doctor

kill "$pid"
wait "$pid" || fail "The window did not close cleanly."
pid=
grep -q page=Overview .local/share/vehicle-gui/window.ini || fail "The keys did not reach the last page."
! grep -r -A40 -w ERROR site/logs || fail "The app logged an error."
echo "The app ran its demo, showed every page and wrote a report."
