#!/bin/bash
. "$(dirname "$0")/lib.sh"
do_install() { mkdir -p "$OPT"; }
do_start() {
  echo seeded >notes; echo none >session
  spawn "$PYTHON" "$(dirname "$RECIPE")/server.py" "$PORT"; wait_http
}
main "$@"
