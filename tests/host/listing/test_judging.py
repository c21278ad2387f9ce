"""A test on one record is yes, no, or unknown. A wrong no would act under `unless`."""

import pytest
from tabhand.intent.records import Described
from tabhand.interpreter.truth import truth_of
from tabhand.page.table import Table
from tabhand.protocol.answers import Sheet

COLUMNS = ["Status", "Amount", "Comments", "Notes", "Country", "Assignee"]
RECORD = Table(Sheet(columns=COLUMNS, rows=[["Overdue", "$450.00", "0", "", "Spain", "sam"]]), "en")


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("is overdue", True),
        ("is paid", False),
        ("isn't paid", True),
        ("is overdue and over $1000", False),
        ("amount is below 500", True),
        ("has comments", False),
        ("has no comments", True),
        ("notes is empty", True),
        ("notes are not empty", False),
        ("country is Spain", True),
        ("is assigned to sam", True),
        ("is urgent", None),
        ("legal has signed off", None),
        ("is", None),
    ],
)
def test_the_record_settles_what_it_shows(builtin, test, holds):
    assert truth_of(Described(test), RECORD, 0, builtin.english.meaning).holds is holds
