"""Which option a value names."""

import pytest
from tabhand.page.options import option_named

MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"


@pytest.mark.parametrize(
    ("value", "options", "named"),
    [
        ("March", MONTHS, "Mar"),
        ("märz", MONTHS, "Mar"),
        ("June", "|".join(f"{n:02}" for n in range(1, 13)), "06"),
        ("9", "08|09|10", "09"),
        ("five", "5|15|50", "5"),
        ("7", "5|10|70", None),
        ("3pm", "03:00|15:00|15:30", "15:00"),
        ("German", "English|Deutsch|Français", "Deutsch"),
        ("Italian", "English|Deutsch|Español", None),
        ("euros", "USD|EUR|GBP", "EUR"),
        ("USA", "United States (US) Minor Outlying Islands|United States (US)", "United States (US)"),
        ("Deutschland", "Austria (AT)|Germany (DE)", "Germany (DE)"),
        ("Austria", "Australia|Germany", None),
        ("Guinea", "Equatorial Guinea|Papua New Guinea", None),
        ("Korea", "Korea, North|Korea, South", None),
        ("C++", "C|C#", None),
        (" ", "Yes|No", None),
    ],
)
def test_an_option_is_taken_only_under_one_of_its_own_names(value, options, named):
    assert option_named(value, options.split("|")) == named
