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
    "<label>Pre-shared key <input></label>",
    "<label>Personal access token (classic) <input></label>",
    "<label>WLAN-Schlüssel <input></label>",
    "<label>Enter the code <input></label>",
    "<p>We texted you at 555 0100.</p><label>Code <input></label>",
]
PLAIN_LABELS = ["Passport", "Password hint", "Token name", "Promo code", "Shipping", "PIN code", "Passenger"]
PLAIN_LABELS += [
    "Discount code",
    "Project key",
    "Sort key",
    "Public key",
    "Access key ID",
    "Code",
    "Postcode",
]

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
        issuer, length = chance.choice([("4", 16), ("51", 16), ("2221", 16), ("37", 15), ("6011", 16)])
        card = luhn(issuer + "".join(chance.choices(string.digits, k=length - len(issuer) - 1)))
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


HELD_IN_FIELDS = """
<p><label>Line one <input id=shown type=password value=canary-one></label>
<p><label>Line two <input id=unchecked type=password spellcheck=false value=canary-two></label>
<p><label>Line three <input value=canary-three> <button type=button>Hide</button></label>
<p><text-box label="API key" value=canary-four></text-box>
<p><label for=host>Passphrase</label><text-box id=host value=canary-five></text-box>
<fieldset><legend>Pay</legend>
  <input value=4242><input value=4242><input value=4242><input value=4242></fieldset>
<fieldset><legend>Card number</legend>
  <input maxlength=4 value=5105><input maxlength=4 value=1051>
  <input maxlength=4><input maxlength=4></fieldset>
<p><label>Nickname <input spellcheck=false value=plain></label> <text-box label=Town value=plain></text-box>
<div><h2>Have a coupon?</h2><input placeholder="Enter the code" value=plain></div>
<p><label>Order number <input value=4000056655665556></label>
<script>
  shown.type = unchecked.type = "text";
  for (const host of document.querySelectorAll("text-box"))
    host.attachShadow({mode: "closed"}).innerHTML = `<input value=${host.getAttribute("value")}>`;
</script>"""


def test_a_field_is_known_by_its_past_its_host_or_its_row_of_boxes(reading, puppet):
    page, run = reading(HELD_IN_FIELDS)
    fields = [element for element in run.observe().elements if element.role == "textbox"]
    assert [field.value for field in fields] == [None] * 13 + ["plain"] * 3 + ["4000056655665556"]
    assert not any(part in sent(puppet) for part in ("canary", "4242", "5105"))
    assert page.get_attribute("#unchecked", "spellcheck") == "false"


SHOWN = {
    "<h2>Recovery codes</h2><p>Keep them safe.<ul><li>{}<li>b81f2-77c0e<li>0d9aa-e4c17</ul>": "3fa9c-1b2d7",
    "<h2>Your backup codes</h2><pre>{}\n9921 0457\n3310 8842</pre>": "4417 2096",
    "<p>Copy it now: you won't be able to see it again.</p><code>{}</code>": "q7Zt41mKx90PbW3eLr58",
    "<div><span>{}</span><button>Copy</button><p>It is shown only once.</div>": "9c1e07b4d2aa48f3b6e5107d",
    "<p>Your new API token</p><input readonly value={}>": "Hh27sPq0Lm94XcVb61Ty",
    "<dl><dt>Client secret<dd>{}</dl>": "w5-Kd83.zz",
    "<table><tr><th>Name<th>API key<tr><td>Build<td>{}</table>": "k-77aa19c3",
    "<p role=status>User added. Temporary password: <b>{}</b>": "Xk29mmQ7",
    "<p>Initial password: {}": "bluehorsebattery",
    "<p>{} is your Acme verification code": "482913",
    "<p>Open shop.test/reset?token={}": "tulip",
    "<pre>-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----</pre>": "MIIEvQIBADANBg",
}
ORDINARY = [
    "Password: required",
    "Your password was changed on 2026-03-31.",
    "The password is incorrect",
    "Your code is SAVE20",
    "PIN code: 560001",
    "Project key: OPS2024",
    "Pin 1042 to the board",
    "Commit 5f2c9e1ab04d7733c1e09b6a",
    "Change password",
    "dana1999",
]


def test_a_secret_shown_as_text_is_masked_and_the_words_around_it_stay(read, puppet):
    filler = "<p>one<p>two<p>three<p>four<p>five<p>six</p>"
    shown = filler.join(f"<section>{html.format(secret)}</section>" for html, secret in SHOWN.items())
    table = read(shown + filler + "".join(f"<p>{line}</p>" for line in ORDINARY))
    assert [secret for secret in SHOWN.values() if secret.lower() in sent(puppet)] == []
    assert "User added. Temporary password: [redacted]" in table.text
    assert table.text.splitlines()[-len(ORDINARY) :] == ORDINARY


def test_other_numbers_that_pass_the_luhn_check_are_not_card_numbers(read):
    chance = random.Random(3)

    def number(start, length):
        return luhn(start + "".join(chance.choices(string.digits, k=length - len(start) - 1)))

    barcodes = [number(start, 13) for start in ("400", "501", "37", "690", "978") for _ in range(8)]
    lines = [*barcodes, number("30", 14), number("35", 15), number("86", 15), f"Order #{number('4', 16)}"]
    lines += [f"Tracking number: {number('55', 16)}", "9400 4242 4242 4242 4242 77"]
    order, card = number("4", 16), number("4", 16)
    table = read(
        "".join(f"<p>{line}</p>" for line in lines)
        + f"<table><tr><th>Order no.<th>Paid with<tr><td>{order}<td>{card}</table><p>Card {number('4', 13)}"
    )
    assert table.text.splitlines() == [
        *lines,
        "Order no.\tPaid with",
        f"{order}\t[redacted]",
        "Card [redacted]",
    ]
