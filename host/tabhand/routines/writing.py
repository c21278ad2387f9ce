"""From a routine to YAML that any parser reads back as the same text."""

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from tabhand.routines.model import NAMING_VERBS, Routine, Step

_HEADER = "# A Tabhand routine, which you may edit. {Field} stands for a parameter's value.\n"
_PLAIN = re.compile(r"(?!(y|n|yes|no|on|off|true|false|null)$)[^\W\d_]([\w ./@()'-]*[\w.)])?", re.IGNORECASE)


def _styled(value: Any, flow: bool = False) -> Any:
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) else DoubleQuotedScalarString(value)
    styled: Any
    if isinstance(value, dict):
        styled = CommentedMap((_styled(key), _styled(inner, flow)) for key, inner in value.items())
    elif isinstance(value, tuple):
        styled = CommentedSeq(_styled(inner) for inner in value)
    else:
        return value
    if flow:
        styled.fa.set_flow_style()
    return styled


def _step(step: Step) -> Any:
    parts = step.model_dump(exclude_defaults=True, exclude={"verb"})
    where = parts.pop("target", {})
    if step.verb in NAMING_VERBS:
        lead = where.pop("name", "")
    else:
        lead = parts.pop(step.verb if step.verb in ("check", "each") else "value", None)
    if step.verb in ("type", "select"):
        parts = {"value": step.value} | parts
    parts = {step.verb: lead} | parts | ({"where": where} if where else {})
    return CommentedMap((key, _styled(value, flow=True)) for key, value in parts.items())


def as_yaml(routine: Routine) -> str:
    parts = routine.model_dump(exclude_defaults=True, exclude={"steps", "proof"})
    document = _styled({"version": routine.version} | parts)
    document["steps"] = [_step(step) for step in routine.steps]
    if proof := routine.proof.model_dump(exclude_defaults=True):
        document["proof"] = _styled(proof)
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 1 << 20
    out = io.StringIO()
    yaml.dump(document, out)
    return _HEADER + out.getvalue()
