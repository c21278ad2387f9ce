"""Exits with 0 if this Python can run Tabhand. It must parse in any Python, however old."""

import platform
import sys

OLDEST, NEWEST = (3, 11), (3, 14)


def is_suitable(system, machine, version, prefix):  # type: (str, str, tuple[int, int], str) -> bool
    # onnxruntime has no wheel for 3.14 on older Macs, and PyYAML none for 3.11 on Arm Windows.
    newest = (3, 13) if system == "darwin" else NEWEST
    oldest = (3, 12) if (system, machine) == ("win32", "ARM64") else OLDEST
    # The Microsoft Store's Python redirects what it writes under AppData, so no browser would see it.
    return oldest <= version <= newest and "WindowsApps" not in prefix


if __name__ == "__main__":
    base = getattr(sys, "base_prefix", sys.prefix)
    if sys.maxsize < 2**32 or not is_suitable(sys.platform, platform.machine(), sys.version_info[:2], base):
        sys.exit(1)
    from importlib.util import find_spec

    # Debian leaves out the module that puts pip into a new environment.
    sys.exit(find_spec("ensurepip") is None)
