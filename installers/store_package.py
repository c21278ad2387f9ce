"""Writes the zip that the Chrome Web Store takes: `python installers/store_package.py [FOLDER]`."""

import json
import sys
import zipfile
from pathlib import Path

from tabhand.install.extension import built_extension

CHECKOUT = Path(__file__).resolve().parent.parent


def write(folder: Path) -> Path:
    built = built_extension()
    manifest = json.loads((built / "manifest.json").read_bytes())
    del manifest["key"]  # The store refuses it, and gives the extension an id of its own.
    folder.mkdir(parents=True, exist_ok=True)
    package = folder / f"tabhand-extension-{manifest['version']}.zip"
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps(manifest, indent=2))
        for name in ("LICENSE", "NOTICE"):
            archive.write(CHECKOUT / name, name)
        for path in sorted(built.rglob("*")):
            if path.is_file() and (name := path.relative_to(built).as_posix()) not in archive.namelist():
                archive.write(path, name)
    return package


if __name__ == "__main__":
    print(write(Path(sys.argv[1]) if sys.argv[1:] else CHECKOUT / "dist"))
