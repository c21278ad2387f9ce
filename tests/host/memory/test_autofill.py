"""Matching saved details to goals and to forms, with the real model and no browser."""

import pytest
from tabhand.intent.tree import Literal
from tabhand.memory import details
from tabhand.memory.autofill.filler import Filler
from tabhand.memory.autofill.requests import request_for
from tabhand.protocol.base import TabhandError
from tabhand.protocol.details import Detail
from tabhand.protocol.table import Element, Option, Page

STANDARD = {
    "given-name": "Sam",
    "family-name": "Example",
    "email": "sam@example.test",
    "tel": "+49 30 5550100",
    "address-line1": "Lindenweg 12",
    "postal-code": "10115",
    "address-level2": "Berlin",
}
SAVED = [
    *(Detail(kind=kind, label=kind, value=value) for kind, value in STANDARD.items()),
    Detail(kind="country", label="Country", value="Germany", also=["Deutschland", "Allemagne", "DE"]),
    Detail(kind="other", label="Customer number", value="C-77"),
    Detail(kind="other", label="Work email", value="sam@work.test"),
]
STREET, EMAIL = STANDARD["address-line1"], STANDARD["email"]


def field(name, *options, **more):
    kind = (
        {"role": "combobox", "operations": ["select"]}
        if options
        else {"role": "textbox", "operations": ["type"]}
    )
    return {"name": name, "form": 1, "options": [Option(label=label) for label in options], **kind, **more}


def entered(builtin, goal, *fields):
    specs = [field(entry) if isinstance(entry, str) else entry for entry in fields]
    page = Page(table="t", url="", elements=[Element(index=at, **spec) for at, spec in enumerate(specs, 1)])
    meaning = builtin.reader(" ".join(spec["name"] for spec in specs)).meaning
    values = {
        f.element.index: a.value
        for f, _, a in Filler(request_in(builtin, goal), SAVED, meaning).plan(page)
        if a
    }
    return [values.get(element.index) for element in page.elements]


def request_in(builtin, goal):
    step = builtin.reader(goal).parse(goal).goal.root
    return request_for([value.words for value in step.values], step.target or step.place, SAVED)


@pytest.mark.parametrize(
    ("kinds", "named"),
    [
        (
            ["address"],
            "my address / my usual address / my adress / my shipping address / meine Anschrift / 我的地址",
        ),
        (["email"], "my e-mail address / meine E-Mail-Adresse / mi correo"),
        (["tel"], "my phone number / mon numéro / meine Handynummer"),
        (["all"], "my details / autofill / my info / mes coordonnées"),
        (["name", "email"], "my name and email"),
        (None, "my password / my saved card / my friend's address"),
    ],
)
def test_which_details_some_words_mean(kinds, named):
    for words in named.split(" / "):
        request = request_for([words], "", SAVED)
        assert (request and list(request.kinds)) == kinds, words


@pytest.mark.parametrize(
    ("goal", "form"),
    [
        (
            "fill in my address",
            [
                ("Full name", "Sam Example"),
                ("Email address", None),
                ("Address", STREET),
                ("Apartment, suite, etc. (optional)", None),
                ("Town / City *", "Berlin"),
                ("ZIP / Postal code", "10115"),
                (field("Country/Region", "France", "Germany (DE)"), "Germany (DE)"),
                ("IP address", None),
                ("Delivery notes", None),
            ],
        ),
        (
            "trag meine Adresse ein",
            [
                ("Vorname", "Sam"),
                ("Name", "Example"),
                ("Straße", "Lindenweg"),
                ("Nr.", "12"),
                ("PLZ", "10115"),
                ("Ort", "Berlin"),
                (field("Land", "Österreich", "Deutschland"), "Deutschland"),
            ],
        ),
        (
            "mets mon adresse habituelle",
            [("Adresse", STREET), ("Code postal", "10115"), ("Ville", "Berlin"), ("Adresse e-mail", None)],
        ),
        ("填写我的地址", [("详细地址", STREET), ("城市", "Berlin"), ("邮政编码", "10115"), ("备注", None)]),
        ("fill in my address", [("Your address", "Lindenweg 12, 10115 Berlin, Germany"), ("Subject", None)]),
        (
            "fill in my address",
            [
                (field("Πόλη", autocomplete="shipping address-level2"), "Berlin"),
                (field("", hint="zip code"), "10115"),
                ("Which street do you live on?", STREET),
            ],
        ),
        (
            "use my billing address",
            [(field("City", section="Shipping"), None), (field("City", section="Billing address"), "Berlin")],
        ),
        (
            "fill in my details",
            [
                ("Project name", None),
                ("Username", None),
                ("Name on card", None),
                ("Company name", None),
                ("Your name", "Sam Example"),
                ("Friend's email", None),
                ("Email", EMAIL),
                ("Confirm email", EMAIL),
                (field("Phone", group="Emergency contact"), None),
                ("Customer number", "C-77"),
                (field("Password", secret=True), None),
                ("Title", None),
                ("Message", None),
                ("Quantity", None),
                ("Coupon code", None),
            ],
        ),
        (
            "use my email",
            [
                (field("Email", role="searchbox"), None),
                (field("Email", form=2, landmark="footer"), None),
                (field("Where can we reach you?", input_type="email"), EMAIL),
            ],
        ),
        ("use my work email", [("Name", None), ("Email", "sam@work.test")]),
        ("use my email as the username", [("Email", None), ("Username", EMAIL)]),
        ("put my email in the email field", [("Name", None), ("E-mail", EMAIL)]),
        ("enter my country", [(field("Country", "Austria", "East Germany"), None)]),
    ],
)
def test_each_field_gets_its_detail(builtin, goal, form):
    assert entered(builtin, goal, *(spec for spec, _ in form)) == [value for _, value in form]


def test_a_given_value_is_no_saved_detail(builtin):
    assert builtin.english.parse("enter my name as Bob").goal.root.values == (Literal("Bob"),)


def test_a_damaged_file_is_kept_and_a_newer_one_is_not_overwritten(tabhand_home):
    details.save(SAVED)
    stored = tabhand_home / "details.json"
    assert details.load().details == SAVED and stored.stat().st_mode & 0o077 == 0
    stored.write_text('{"version": 1, "details": [{"val')
    assert "damaged" in details.load().problem
    assert [path.read_text() for path in tabhand_home.iterdir()] == ['{"version": 1, "details": [{"val']
    stored.write_text('{"version": 2}')
    with pytest.raises(TabhandError, match="newer"):
        details.save([])
    assert stored.read_text() == '{"version": 2}'


CARD = field("Card number", secret=True)
PHONE = STANDARD["tel"]
CHECKOUTS = {
    "a legend": [
        (field("Phone", group="Contact"), PHONE),
        (field("Name", group="Payment"), None),
        (field("Expiry", group="Payment", input_type="tel"), None),
    ],
    "a heading, with the billing address under it": [
        (field("Email", section="Contact"), EMAIL),
        (field("Name", section="How will you pay?"), None),
        (field("Postcode", section="How will you pay?"), None),
        (field("City", section="How will you pay?", group="Billing address"), "Berlin"),
    ],
    "only the neighbours of a card number": [
        ("Email", EMAIL),
        ("Name", None),
        (CARD, None),
        (field("", input_type="tel"), None),
        (field("CVC", secret=True), None),
        ("ZIP", None),
        (field("Phone", input_type="tel"), PHONE),
    ],
    "a frame": [
        ("Email", EMAIL),
        (field("City", frame_origin="https://pay.test"), None),
        (field("Phone", frame_origin="https://pay.test"), None),
        ({**CARD, "frame_origin": "https://pay.test"}, None),
    ],
    "a page that is headed Payment": [
        (field("Name", section="Payment"), "Sam Example"),
        (field("Street", section="Payment"), STREET),
        (field("Postcode", section="Payment"), "10115"),
        ({**CARD, "section": "Payment"}, None),
        (field("Karteninhaber", section="Payment"), None),
    ],
    "a keypad": [("Email", EMAIL), (field("Voucher", input_type="tel"), None)],
}


@pytest.mark.parametrize("checkout", CHECKOUTS)
def test_no_detail_goes_into_a_payment_field(builtin, checkout):
    specs, values = zip(*CHECKOUTS[checkout], strict=True)
    assert entered(builtin, "fill in my details", *specs) == list(values)


@pytest.mark.parametrize(
    "goal", ["fill in the checkout with my address", "complete checkout using my address"]
)
def test_a_checkout_is_filled_and_not_sent(builtin, goal):
    assert entered(builtin, goal, "Street", "City", CARD) == [STREET, "Berlin", None]
