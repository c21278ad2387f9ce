"""Looking things up in a table."""


def named(table, name):
    """The one element with this name."""
    found = [element for element in table.elements if element.name == name]
    assert len(found) == 1, f"{len(found)} named {name!r} among {names(table)}"
    return found[0]


def names(table):
    return [element.name for element in table.elements]
