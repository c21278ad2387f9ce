"""What is bundled, or derived from, is credited."""

import re

from support.site import ROOT
from tabhand.install.extension import built_extension
from tabhand.models import weights


def test_the_built_extension_holds_the_licence_of_each_library_in_it():
    built = built_extension()
    code = "".join(script.read_text(encoding="utf-8") for script in built.glob("*.js"))
    bundled = set(re.findall(r"^\s*// \S*node_modules/((?:@[^/]+/)?[^/]+)/", code, re.MULTILINE))
    notice = (built / "NOTICE").read_text(encoding="utf-8")
    assert bundled == set(re.findall(r"^== (.+) ==$", notice, re.MULTILINE)) != set()
    for name in bundled:
        (licence,) = (ROOT / "extension/node_modules" / name).glob("LICENSE*")
        assert licence.read_text(encoding="utf-8").strip() in notice


def test_the_notice_names_the_models_behind_our_weights():
    notice = (ROOT / "NOTICE").read_text(encoding="utf-8")
    encoders = [each.repo for each in vars(weights).values() if isinstance(each, weights.Pretrained)]
    assert encoders == [repo for repo in encoders if repo in notice] != []
