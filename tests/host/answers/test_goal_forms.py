"""Which goals are questions, exports or about other tabs, by their form alone."""

import pytest
from tabhand.answers.asking import asked_in, split_off_steps
from tabhand.answers.export import export_in
from tabhand.answers.tab_goals import TabGoal, tab_goal_in

COMMANDS = [
    "select all",
    "type hello",
    "click Export",
    "export the invoice",
    "download report.csv",
    "upload the contacts csv",
    "set the format to JSON",
    "copy the link",
    "where do i change my password",
    "can you archive it?",
    "what i want is night mode",
    "when you're done, save",
    "count me in",
    'reply "what time is it?" and send',
    "type what is this into the box",
    "how many blue items are there? type it and press submit",
    "look up blue rain jacket, cheapest first",
    "press tab",
    "open the report in a new tab",
    "zahle die Rechnung",
    "取消任何订阅",
    "可以帮我删除这个吗",
    'type "close all tabs" into the note',
    "搜索 什么是蓝牙",
    "wo kann ich mein Passwort ändern",
]


@pytest.mark.parametrize("goal", COMMANDS)
def test_a_command_is_left_alone(goal):
    assert (asked_in(goal), export_in(goal), tab_goal_in(goal)) == (None, None, None)
    assert split_off_steps(goal) == ("", goal)


@pytest.mark.parametrize(
    ("goal", "wants", "tally", "pages"),
    [
        ("Could you tell me when it arrives?", "date", "", ""),
        ("how many are overdue on all pages", "number", "count", "all"),
        ("sum of the fees on this page", "", "sum", "this"),
        ("Wie viele Rechnungen sind offen?", "number", "count", ""),
        ("¿cuánto cuesta la mesa?", "amount", "", ""),
        ("quelle est la moyenne des montants", "", "average", ""),
        ("所有页面有多少个订单", "number", "count", "all"),
    ],
)
def test_a_question_says_what_it_wants(goal, wants, tally, pages):
    asked = asked_in(goal)
    assert (asked.wants, asked.tally, asked.pages) == (wants, tally, pages)


def test_steps_are_split_from_their_question_but_a_message_is_not():
    assert split_off_steps("Open Billing and tell me the balance") == ("Open Billing", "tell me the balance")
    assert split_off_steps("reply hello, what is the price")[0] == ""


@pytest.mark.parametrize(
    ("goal", "kind", "to_clipboard", "about"),
    [
        ("this table -> csv pls", "csv", False, ""),
        ("export the unpaid invoices from all pages as JSON", "json", False, "the unpaid invoices"),
        ("save the list as people.csv", "csv", False, ""),
        ("save the list as people.xlsx", "xlsx", False, ""),
        ("export this table to excel", "xlsx", False, ""),
        ("copy this table", "tsv", True, ""),
        ("copy the rows to my clipboard as csv", "csv", True, ""),
        ("Tabelle als CSV exportieren", "csv", False, ""),
        ("copia la tabla al portapapeles", "tsv", True, ""),
        ("exporte ce tableau en JSON", "json", False, ""),
        ("把这个表格导出为CSV", "csv", False, ""),
    ],
)
def test_an_export_says_what_and_where(goal, kind, to_clipboard, about):
    export = export_in(goal)
    assert (export.format, export.to_clipboard, export.about) == (kind, to_clipboard, about)


@pytest.mark.parametrize(
    ("goal", "read"),
    [
        ("go to my jira tab", TabGoal("switch", "my jira tab")),
        ("Please switch to the tab with my order.", TabGoal("switch", "the tab with my order")),
        ("switch to jira", TabGoal("switch", "jira", by_site=True)),
        ("wechsle zum Jira-Tab", TabGoal("switch", "Jira-Tab")),
        ("ve a la pestaña de correo", TabGoal("switch", "la pestaña de correo")),
        ("va à l'onglet Jira", TabGoal("switch", "l'onglet Jira")),
        ("切换到Jira标签页", TabGoal("switch", "Jira标签页")),
        ("close all tabs except gmail", TabGoal("close", "all tabs except gmail")),
        ("schließe alle YouTube-Tabs", TabGoal("close", "alle YouTube-Tabs")),
        ("ferme tous les onglets YouTube", TabGoal("close", "tous les onglets YouTube")),
        ("关闭所有YouTube标签页", TabGoal("close", "所有YouTube标签页")),
        (
            "in the mail tab, archive the newsletter",
            TabGoal("work", "the mail tab", "archive the newsletter"),
        ),
        ("go to my shop tab and search for Mugs", TabGoal("work", "my shop tab", "search for Mugs")),
        ("archive the newsletter in my mail tab", TabGoal("work", "my mail tab", "archive the newsletter")),
        ("type hi in the box in the chat tab", TabGoal("work", "the chat tab", "type hi in the box")),
        ("在邮件标签页里归档简报", TabGoal("work", "邮件标签页", "归档简报")),
        (
            "copy the tracking no from the order tab into this box",
            TabGoal("copy", "the order tab", value="the tracking no", field="this box"),
        ),
        (
            "grab the IBAN from my bank tab and paste it here",
            TabGoal("copy", "my bank tab", value="the IBAN", field="here"),
        ),
        (
            "fill Reference with the order id from the shop tab",
            TabGoal("copy", "the shop tab", value="the order id", field="Reference"),
        ),
        (
            "copy the total to Amount in the expenses tab",
            TabGoal("copy", value="the total", field="Amount", target="the expenses tab"),
        ),
        (
            "kopiere die Sendungsnummer aus dem Bestellung-Tab in dieses Feld",
            TabGoal("copy", "dem Bestellung-Tab", value="die Sendungsnummer", field="dieses Feld"),
        ),
        (
            "copie le numéro de suivi de l'onglet commande dans ce champ",
            TabGoal("copy", "l'onglet commande", value="le numéro de suivi", field="ce champ"),
        ),
        (
            "copia el número de seguimiento de la pestaña del pedido en este campo",
            TabGoal("copy", "la pestaña del pedido", value="el número de seguimiento", field="este campo"),
        ),
        ("把订单标签页的运单号复制到这个框", TabGoal("copy", "订单标签页", value="运单号", field="这个框")),
        ("which tabs do i have open?", TabGoal("list", "tabs")),
    ],
)
def test_a_goal_about_tabs_is_taken_apart(goal, read):
    assert tab_goal_in(goal) == read
