#!/bin/sh
# Installs, upgrades or removes Tabhand for this user on Linux and macOS. Try --help.
# It uses only the shell's own commands, so it works with an empty PATH.
set -eu

case $0 in
  */*) here=${0%/*} ;;
  *) here=. ;;
esac

usable() {
  "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
}

if [ -n "${TABHAND_PYTHON:-}" ]; then
  usable "$TABHAND_PYTHON" && exec "$TABHAND_PYTHON" "$here/bootstrap.py" "$@"
  echo "TABHAND_PYTHON does not name Python 3.11 or newer." >&2
  exit 1
fi

for folder in "" /opt/homebrew/bin/ /usr/local/bin/ /usr/bin/ "$HOME/.local/bin/"; do
  for name in python3 python3.13 python3.12 python3.11 python3.14 python; do
    usable "$folder$name" && exec "$folder$name" "$here/bootstrap.py" "$@"
  done
done

echo "Tabhand needs Python 3.11 or newer: install it, or set TABHAND_PYTHON to its program." >&2
exit 1
