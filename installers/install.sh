#!/bin/sh
# Installs, upgrades or removes Tabhand for this user on Linux and macOS. Try --help.
# With a suitable Python it uses only the shell's own commands, so it works with an empty PATH.
set -eu

case $0 in
  */*) here=${0%/*} ;;
  *) here=. ;;
esac

suitable() {
  "$1" "$here/suitable.py" >/dev/null 2>&1
}

if [ -n "${TABHAND_PYTHON:-}" ]; then
  suitable "$TABHAND_PYTHON" && exec "$TABHAND_PYTHON" "$here/bootstrap.py" "$@"
  echo "TABHAND_PYTHON does not name a Python that Tabhand can use; unset it, and one is fetched." >&2
  exit 1
fi

for folder in "" /opt/homebrew/bin/ /usr/local/bin/ /usr/bin/ "$HOME/.local/bin/"; do
  for name in python3 python3.13 python3.12 python3.11 python3.14 python; do
    suitable "$folder$name" && exec "$folder$name" "$here/bootstrap.py" "$@"
  done
done

echo "No suitable Python was found, so uv supplies one." >&2
uv=$(command -v uv || true)
if [ -z "$uv" ]; then
  # It is needed only for this, so it goes in a temporary folder.
  tools=$(mktemp -d)
  trap 'rm -rf "$tools"' EXIT
  uv=$tools/bin/uv
  python3 -m pip install --quiet --only-binary :all: --target "$tools" uv >/dev/null 2>&1 ||
    { curl -fsSL https://astral.sh/uv/install.sh || wget -qO- https://astral.sh/uv/install.sh; } 2>/dev/null |
    UV_UNMANAGED_INSTALL=$tools/bin sh >/dev/null || true
  if [ ! -x "$uv" ]; then
    echo "uv could not be fetched: check the network, or install uv or Python 3.13 yourself." >&2
    exit 1
  fi
fi
"$uv" run --no-project --managed-python --python '>=3.11,<3.14' "$here/bootstrap.py" "$@"
