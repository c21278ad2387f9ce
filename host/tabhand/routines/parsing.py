"""From YAML to a routine. Only YAML's structure is used, so that NO, 010 and 1.10 stay as written."""

import difflib
import re
import warnings
from collections.abc import Collection
from typing import Any, get_args

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from tabhand.agent.narration import quoted
from tabhand.protocol.base import TabhandError
from tabhand.routines import templates
from tabhand.routines.decoding import decode
from tabhand.routines.model import (
    MAX_STEPS,
    NAMING_VERBS,
    VERB_SPECS,
    VERSION,
    Check,
    Each,
    Routine,
    Step,
    Target,
    Verb,
)
from tabhand.store.versions import too_new
from tabhand.text.lexicon import NO, YES
from tabhand.text.words import fold

MAX_BYTES = 500_000
_FLAGS = ("enter", "append", "suggestion", "saves", "optional")
_NEEDS_VALUE = [verb for verb, spec in VERB_SPECS.items() if spec.needs == "value"]
_NEEDS_ONTO = [verb for verb, spec in VERB_SPECS.items() if spec.needs == "destination"]
_STAND_ALONE = [verb for verb, spec in VERB_SPECS.items() if (spec.target, spec.needs) == ("page", "nothing")]
_MAX_MERGES = 1000
_MAX_NESTING = 50


def truth(text: str) -> bool | None:
    word = fold(text)
    if word in YES or word in ("y", "1", "x", "✓", "wahr", "vrai", "verdadero", "checked"):
        return True
    return False if word in NO or word in ("n", "0", "", "falsch", "faux", "falso", "unchecked") else None


class _Flaw(Exception):
    def __init__(self, node: Node, problem: str) -> None:
        self.line, self.problem = node.start_mark.line + 1, problem


def parse(data: bytes, what: str) -> Routine:
    """`what` names the file in a message."""
    if len(data) > MAX_BYTES:
        raise TabhandError("bad_request", f"{what} is larger than {MAX_BYTES:,} bytes: it is no routine.")
    text, _ = decode(data, what)
    # Before the rest is read, since a later version may have other keys.
    if (stated := re.search(r"""(?m)^version: *["']?(\d{1,9})""", text)) and int(stated[1]) > VERSION:
        raise too_new(what)
    try:
        return _Reader().routine(_tree(text, what))
    except _Flaw as flaw:
        raise TabhandError("bad_request", f"{what}, line {flaw.line}: {flaw.problem}.") from None


def _tree(text: str, what: str) -> Node:
    # Text that was copied from a web page or a mail has no-break spaces where YAML wants plain ones.
    text = re.sub(r"(?m)^[ \xa0]+", lambda indent: " " * len(indent[0]), text)
    text = re.sub(
        r"(?m)^( *(?:-[ \xa0])?\w[\w ]*:| *-)\xa0", lambda lead: f"{lead[1]} ".replace("\xa0", " "), text
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            trees = [tree for tree in YAML(typ="base", pure=True).compose_all(text) if not _is_blank(tree)]
    except (YAMLError, RecursionError, AssertionError, ValueError, OverflowError) as error:
        raise TabhandError("bad_request", f"{what}, {_syntax_error(error, text)}.") from None
    if not trees:
        raise TabhandError("bad_request", f"{what}, line 1: the file is empty.")
    if len(trees) > 1:
        raise _Flaw(trees[1], "a second document starts here, and a file holds one routine")
    tree: Node = trees[0]
    return tree


def _syntax_error(error: Exception, text: str) -> str:
    mark, opened = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
    problem = getattr(error, "problem", None) or getattr(error, "reason", None) or "it can't be read"
    if "'\\t'" in problem:
        problem = "it is indented with a tab, and YAML takes only spaces"
    elif "mapping values" in problem:
        problem += "; check the indent, and put text that has a colon in quotes"
    elif opened and opened.line < line and re.search("quoted|flow|simple key", getattr(error, "context", "")):
        line, problem = opened.line, "what begins here is not closed, or lacks its colon"
    return f"line {line + 1}: this is not valid YAML ({problem})"


def _is_blank(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and not node.value


def _text(node: Node) -> str:
    if isinstance(node, ScalarNode):
        # A pair of escapes stands for one character, and half a pair for none.
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(node, MappingNode) and len(node.value) == 1:
        key, value = node.value[0]
        if node.flow_style and isinstance(key, ScalarNode) and _is_blank(value):
            return f"{{{_text(key)}}}"  # To YAML, {Field} without quotes is a mapping.
    raise _Flaw(node, "text is expected here; put it in quotes")


def _flag(node: Node) -> bool:
    if (flag := truth(_text(node))) is None:
        raise _Flaw(node, f"{quoted(_text(node))} is neither true nor false")
    return flag


def _number(node: Node) -> int:
    text = {"first": "1", "last": "-1"}.get(fold(_text(node)), _text(node).strip())
    if not re.fullmatch(r"-?[0-9]{1,6}", text):
        raise _Flaw(node, f"{quoted(text)} is not a whole number")
    return int(text)


def _items(node: Node, limit: int) -> list[Node]:
    if not isinstance(node, SequenceNode):
        raise _Flaw(node, "a list is expected here, with a dash before each item")
    if len(node.value) > limit:
        raise _Flaw(node, f"this list has more than {limit} items")
    return list(node.value)


def _address(node: Node, text: str) -> str:
    if not re.fullmatch(
        r"(?i)https?://[^\s/?#\[\]]+(/\S*|[?#]\S*)?|https?://\[[\da-f:]+\](:\d+)?(/\S*)?", text
    ):
        raise _Flaw(node, f"{quoted(text)} is not an address that starts with http:// or https://")
    return text


class _Reader:
    def __init__(self) -> None:
        self._parameters: dict[str, str | None] = {}
        self._merges = 0

    def routine(self, tree: Node) -> Routine:
        parts = self._keyed(tree, ["version", *Routine.model_fields])
        if "version" not in parts:
            raise _Flaw(tree, "`version: 1` is missing")
        if (version := _text(parts["version"]).strip()) not in ("1", "1.0", "2", "2.0"):
            problem = f"this Tabhand reads versions 1 and 2, and the file is of version {quoted(version)}"
            raise _Flaw(parts["version"], problem)
        if "parameters" in parts and not _is_blank(parts["parameters"]):
            self._read_parameters(parts["parameters"])
        if "steps" not in parts or _is_blank(parts["steps"]) or not _items(parts["steps"], MAX_STEPS):
            raise _Flaw(parts.get("steps", tree), "the routine has no steps")
        texts = {key: _text(parts[key]) for key in ("description", "start", "title") if key in parts}
        if texts.get("start"):
            _address(parts["start"], texts["start"])
        return Routine(
            description=texts.get("description", ""),
            start=texts.get("start", ""),
            title=texts.get("title", ""),
            parameters=self._parameters,
            steps=tuple(map(self._step, _items(parts["steps"], MAX_STEPS))),
            proof=self._check(parts["proof"]) if "proof" in parts else Check(),
        )

    def _pairs(self, node: Node, depth: int = 0) -> list[tuple[Node, Node]]:
        """A mapping's own pairs, then those that it takes over with `<<`."""
        if not isinstance(node, MappingNode):
            raise _Flaw(node, "`key: value` lines are expected here")
        own = [(key, value) for key, value in node.value if _text(key) != "<<"]
        for key, value in node.value:
            if _text(key) == "<<":
                for source in value.value if isinstance(value, SequenceNode) else [value]:
                    self._merges += 1
                    if self._merges > _MAX_MERGES or depth > _MAX_NESTING:
                        raise _Flaw(key, "there are too many merges")
                    taken = {_text(name) for name, _ in own}
                    own += [pair for pair in self._pairs(source, depth + 1) if _text(pair[0]) not in taken]
        return own

    def _keyed(self, node: Node, known: Collection[str]) -> dict[str, Node]:
        parts: dict[str, Node] = {}
        for key, value in self._pairs(node):
            name = re.sub(r"[ -]", "_", fold(_text(key)))
            if name not in known:
                close = difflib.get_close_matches(name, known, 1)
                advice = f"did you mean `{close[0]}`" if close else f"the keys here are {', '.join(known)}"
                raise _Flaw(key, f"{quoted(_text(key))} is not known ({advice})")
            if name in parts:
                raise _Flaw(key, f"`{name}` is given twice")
            parts[name] = value
        return parts

    def _read_parameters(self, node: Node) -> None:
        for key, value in self._pairs(node):
            name = _text(key).strip()
            if not name or re.search("[{}]", name):
                raise _Flaw(key, "a parameter needs a name without braces")
            if fold(name) in map(fold, self._parameters):
                raise _Flaw(key, f"{quoted(name)} is given twice")
            self._parameters[name] = None if _is_blank(value) else _text(value)

    def _template(self, node: Node) -> str:
        text = templates.respelled(_text(node), self._parameters)
        for name in templates.fields_in(text):
            if name not in self._parameters:
                raise _Flaw(
                    node, f"{quoted(name)} is not among the parameters (a plain brace is written twice)"
                )
        return text

    def _check(self, node: Node) -> Check:
        parts = {} if _is_blank(node) else self._keyed(node, Check.model_fields)
        return Check(**{key: self._template(value) for key, value in parts.items()})

    def _each(self, node: Node) -> Each:
        parts = self._keyed(node, Each.model_fields)
        texts = {key: self._template(value) for key, value in parts.items() if key != "here"}
        if not (texts.get("command") and texts.get("rows")):
            raise _Flaw(node, "`each` needs a `command`, and the `rows` to give it for")
        return Each(**texts, here="here" in parts and _flag(parts["here"]))

    def _target(self, node: Node) -> Target:
        if isinstance(node, ScalarNode):
            return Target(name=self._template(node))
        values: dict[str, Any] = {}
        for key, value in self._keyed(node, Target.model_fields).items():
            if key in ("twins", "beside"):
                values[key] = tuple(map(_text, _items(value, 100)))
            elif key in ("position", "nth", "of"):
                values[key] = _number(value)
            else:
                values[key] = _flag(value) if key == "partly" else self._template(value)
        return Target(**values)

    def _step(self, node: Node) -> Step:
        if isinstance(node, ScalarNode) and fold(node.value) in _STAND_ALONE:
            return Step.model_validate({"verb": fold(node.value)})
        parts = self._keyed(node, [*get_args(Verb), "value", "where", "onto", "kind", *_FLAGS])
        verbs = [key for key in parts if key in get_args(Verb)]
        if len(verbs) != 1:
            raise _Flaw(node, "a step does one thing, such as `click`, `type` or `select`")
        verb = verbs[0]
        values: dict[str, Any] = {key: _flag(parts[key]) for key in _FLAGS if key in parts}
        values |= {"verb": verb, "target": self._target(parts["where"]) if "where" in parts else None}
        if verb == "check":
            values["check"] = self._check(parts[verb])
            if values["check"] == Check():
                raise _Flaw(node, "a check needs a `url`, a `text` or an `element`")
        elif verb == "each":
            values["each"] = self._each(parts[verb])
        elif verb in NAMING_VERBS:
            target = values["target"] or Target()
            values["target"] = target.model_copy(update={"name": self._template(parts[verb]) or target.name})
            if values["target"] == Target():
                raise _Flaw(node, f"`{verb}` needs the name of a control")
            if verb in _NEEDS_VALUE and "value" not in parts:
                raise _Flaw(node, f"`{verb}` needs a `value`")
            values["value"] = self._template(parts["value"]) if "value" in parts else ""
        else:
            values["value"] = self._template(parts[verb])
            if verb in _NEEDS_VALUE and not values["value"]:
                raise _Flaw(node, f"`{verb}` needs something after its colon")
        return Step(**values, **self._details(node, verb, values.get("value", ""), parts))

    def _details(self, node: Node, verb: str, value: str, parts: dict[str, Node]) -> dict[str, Any]:
        if verb == "open":
            _address(node, re.sub(r"\{[^{}]+\}", "0", value))
        if verb == "scroll" and value not in ("up", "down", "top", "bottom"):
            raise _Flaw(node, "`scroll` takes up, down, top or bottom")
        if verb in _NEEDS_ONTO and "onto" not in parts:
            raise _Flaw(node, f"`{verb}` needs `onto`")
        kind = fold(_text(parts["kind"])) if "kind" in parts else "text"
        if kind not in ("text", "date", "time"):
            raise _Flaw(parts["kind"], "`kind` is text, date or time")
        return {"kind": kind, "onto": self._target(parts["onto"]) if "onto" in parts else None}
