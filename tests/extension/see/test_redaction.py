import json
import random
import string
from urllib.parse import quote, quote_plus

import pytest
from support.tables import named

SECRET_FIELDS = [
    "<input type=password>",
    "<input autocomplete=one-time-code>",
    "<input autocomplete=cc-number>",
    "<input name=user_passwd>",
    "<input id=cardCvv>",
    "<label>Passwort <input></label>",
    "<label>密码 <input></label>",
    "<div>Verification code: <input></div>",
    "<input placeholder='API key'>",
    "<input style='-webkit-text-security:disc'>",
]
PLAIN_LABELS = ["Passport", "Password hint", "Token name", "Promo code", "Shipping", "PIN code", "Passenger"]

# Puts each secret in a field, then copies it to every place that a table takes text from.
PLANT = """([fields, secrets]) => secrets.forEach((secret, at) => {
  const part = document.body.appendChild(document.createElement("section"));
  part.innerHTML = `<div>${fields[at % fields.length]}</div><h2></h2><a></a><button></button>
    <input class=copy><select><option></select><div role=alert></div><p></p><img width=9 height=9 onclick=1>
    <table><tr><th></th><th>B</th></tr><tr><td></td><td><a href=/x>Go</a></td></tr></table>`;
  const one = (selector) => part.querySelector(selector);
  one("input").value = one(".copy").value = one(".copy").placeholder = one("button").title = secret;
  for (const tag of ["h2", "option", "[role=alert]", "th", "td"]) one(tag).textContent = `is ${secret} ok`;
  one("button").id = one("img").className = document.title = secret;
  one("a").href = `/in?next=${encodeURIComponent(secret)}&${new URLSearchParams({ also: secret })}`;
  one("a").textContent = `${"pad ".repeat(38)}${secret}`;
  one("p").append(secret.slice(0, 4), document.createElement("b"), secret.slice(4));
})"""


def sent(puppet):
    return "".join(json.dumps(json.loads(p), ensure_ascii=False) for p in puppet.host.payloads).lower()


def luhn(digits):
    total = sum(sum(divmod(int(d) * (2 - at % 2), 10)) for at, d in enumerate(reversed(digits)))
    return digits + str(-total % 10)


@pytest.mark.parametrize("seed", range(3))
def test_no_part_of_a_secret_leaves_the_page(reading, puppet, seed):
    chance = random.Random(seed)
    cores = ["".join(chance.choices("bcdfghjkmqvwxz", k=6)) for _ in range(30)]
    odd = string.punctuation + string.digits + " éß密Ж"
    secrets = [core + "".join(chance.choices(odd, k=chance.randrange(12))) + core[::-1] for core in cores]
    page, run = reading("<body>")
    page.evaluate(PLANT, [SECRET_FIELDS, secrets])
    table = run.observe()
    fields = [element for element in table.elements if element.secret]
    assert len(fields) >= len(secrets)
    assert all(field.value is None and "type" not in field.operations for field in fields)
    assert "is [redacted] ok" in table.text
    message = sent(puppet)
    assert [secret for secret, core in zip(secrets, cores, strict=True) if core in message] == []


def test_a_password_stays_secret_when_shown_cleared_or_echoed(reading, puppet):
    page, run = reading("<input type=password aria-label=Key><p></p>")
    assert not named(run.observe(), "Key").filled
    page.fill("input", "canary-horse-41")
    page.evaluate("document.querySelector('input').type = 'text'")
    field = named(run.observe(), "Key")
    assert (field.secret, field.filled, field.value) == (True, True, None)
    page.evaluate("""() => {
        const field = document.querySelector("input");
        document.querySelector("p").textContent = `Wrong: ${field.value}`;
        field.remove();
    }""")
    assert run.observe().text == "Wrong: [redacted]"
    assert "canary" not in sent(puppet)


def test_a_code_in_a_label_or_in_single_boxes_is_masked(read, puppet):
    boxes = "".join(f"<input maxlength=1 value={digit}>" for digit in "739184")
    table = read(f"""<label><input type=checkbox> Trust
        <input autocomplete=one-time-code value=482913></label>
        <div>{boxes}</div><p>Sent 739 184 and 482913</p>""")
    assert "Sent [redacted] and [redacted]" in table.text
    assert [element.secret for element in table.elements] == [False] + [True] * 7
    assert "482913" not in sent(puppet)


def test_ordinary_fields_are_not_taken_for_secrets(read):
    table = read("".join(f"<label>{label} <input value=plain></label>" for label in PLAIN_LABELS))
    assert [(e.name, e.value) for e in table.elements] == [(label, "plain") for label in PLAIN_LABELS]


def test_card_numbers_are_masked_wherever_they_stand(read):
    chance = random.Random(1)
    lines = []
    for _ in range(200):
        card = luhn(chance.choice("3456") + "".join(chance.choices(string.digits, k=chance.choice([13, 14]))))
        spelt = chance.choice(["", " ", "-"]).join(card[at : at + 4] for at in range(0, len(card), 4))
        lines.append(
            (chance.choice(["Card ", "#", "Paid 25 "]) + spelt + chance.choice(["", " 12/28", "."]), card)
        )
    table = read(
        "".join(f"<p>{line}</p>" for line, _ in lines) + "<p>Order 4000 1234 5678 9011 of 2026-03-31"
    )
    *masked, order = table.text.splitlines()
    assert order == "Order 4000 1234 5678 9011 of 2026-03-31"
    for line, (_, card) in zip(masked, lines, strict=True):
        assert "[redacted]" in line and card[4:8] not in line and card[8:12] not in line


def test_urls_lose_credentials_and_tokens_and_keep_the_rest(read):
    chance = random.Random(2)
    alphabets = [
        string.hexdigits[:16],
        string.ascii_letters + string.digits,
        string.ascii_letters + "0123456789-_",
    ]
    shapes = ["/reset/{}", "/a?t={}&page=2", "/cb#access_token={}", "/a;jsessionid={}", "//me:{}@shop.test/a"]
    tokens = [
        "".join(chance.choices(chance.choice(alphabets), k=chance.randrange(24, 64))) for _ in range(300)
    ]
    urls = [chance.choice(shapes).format(token) for token in tokens]
    urls += ["/login?next=" + quote_plus("/a?password=tulip"), "/a?user[password]=tulip", "/a?code=tulip"]
    plain = ["/catalogue/the-shellcoders-handbook_209/", "/issues?q=dark+mode&state=all&labels=12#comment-7"]
    plain += [
        "/wiki/TracTicketsCustomFields",
        "/2026/03/annual-report-2025-final.pdf",
        quote("/wiki/Київ_і_Львів"),
    ]
    table = read("".join(f'<a href="{url}">link</a> ' for url in [*urls, *plain]))
    hrefs = [element.href for element in table.elements]
    secrets = [token[4:20] for token in tokens] + ["tulip"] * 3
    assert [href for href, secret in zip(hrefs, secrets, strict=False) if secret in href] == []
    assert all(href.endswith(url) for href, url in zip(hrefs[len(urls) :], plain, strict=True))


def test_a_secret_typed_and_removed_between_two_tables_is_still_masked(reading):
    page, run = reading(
        "<input type=password onchange='p.textContent = `Got ${value}`; remove()'><p id=p></p>"
    )
    run.observe()
    page.type("input", "canary-horse")
    page.keyboard.press("Tab")
    assert run.observe().text == "Got [redacted]"


def test_a_field_known_only_by_its_column_is_masked_in_what_precedes_it(read, puppet):
    table = read("""<a href=/x>Copy canary-horse</a><table><tr><th>User<th>Link<th>Password
        <tr><td>Ann<td><a href=/ann>Open</a><td><input value=canary-horse></table>""")
    assert named(table, "Password").secret
    assert "canary" not in sent(puppet)
