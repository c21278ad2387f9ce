"""Lists that load upwards, lose a row while they are read, or lie in another tab."""

import pytest
from support.consent import store
from tabhand.page.walker import Walker, read_list
from tabhand.protocol.answers import Content, ReadContent

CHAT = """<h1>Chat</h1><div id=pane style="height:300px;overflow:auto;display:flex;flex-direction:%s"></div>
<script>
let first = 60;
const line = (n) => `<div class=message style="flex:none;height:40px"><b>Ann</b> <i>Note ${n}</i></div>`;
const isReversed = pane.style.flexDirection !== "column";
function older() {
  const batch = [...Array(15).keys()].map((n) => line(first - 15 + n)), height = pane.scrollHeight;
  first -= 15;
  if (isReversed) pane.insertAdjacentHTML("beforeend", batch.reverse().join(""));
  else pane.insertAdjacentHTML("afterbegin", batch.join(""));
  if (!isReversed) pane.scrollTop = pane.scrollHeight - height;
}
older();
if (!isReversed) pane.scrollTop = 1e6;
let timer;
pane.onscroll = () => {
  const room = isReversed ? pane.scrollHeight - pane.clientHeight + pane.scrollTop : pane.scrollTop;
  if (room < 5 && first) timer ??= setTimeout(() => { older(); timer = null }, 100);
};
</script>"""
BY_BUTTON = """<h1>Chat</h1><main><button id=more>Load older messages</button><div id=pane></div></main>
<script>
let first = 40;
const line = (n) => `<div class=message><b>Ann</b> <i>Note ${n}</i></div>`;
(more.onclick = () => {
  first -= 10;
  pane.innerHTML = [...Array(40).keys()].slice(first).map(line).join("");
  if (!first) more.remove();
})()</script>"""
LOSING = """<h1>Notes</h1><table><thead><tr><th>Note<th>State<th>Owner<tbody id=rows></table>
<nav class=pagination><button id=back>Previous</button> <button id=next>Next</button></nav><script>
const all = [...Array(14).keys()];
let page = 0;
function draw(step) {
  page += step;
  if (page === 2 && all.length === 14) all.splice(6, 1);
  rows.innerHTML = all.slice(5 * page, 5 * page + 5).map((n) => `<tr><td>Note ${n}<td>Open<td>Ann`).join("");
  [back.disabled, next.disabled] = [!page, 5 * page + 5 >= all.length];
}
back.onclick = () => draw(-1); next.onclick = () => draw(1); draw(0)</script>"""


@pytest.fixture(autouse=True)
def allowed(puppet, site):
    store(puppet, sites={site.url().rstrip("/"): "allow"})
    yield
    store(puppet, sites={})


def main_sheet(run):
    content = run.call(ReadContent(method="read_content", run=run.run), Content)
    return max(content.sheets, key=lambda sheet: len(sheet.rows))


def numbers(walk):
    return [int(cell.split()[-1]) for row in walk.sheet.rows for cell in row if "Note" in cell]


@pytest.mark.parametrize("direction", ["column", "column-reverse"])
def test_a_chat_is_read_to_its_top_and_left_at_its_newest(puppet, site, direction):
    page = puppet.open(site.page(CHAT % direction))
    newest = page.get_by_text("Note 59").bounding_box()["y"]
    with puppet.begin(page) as run:
        walk = read_list(run, run, main_sheet(run))
    assert (sorted(numbers(walk)), walk.gap) == (list(range(60)), "")
    assert page.get_by_text("Note 59").bounding_box()["y"] == pytest.approx(newest, abs=2)


def test_rows_that_a_button_puts_above_come_first_and_once(puppet, site):
    with puppet.begin(puppet.open(site.page(BY_BUTTON))) as run:
        walk = read_list(run, run, main_sheet(run))
    assert (numbers(walk), walk.gap) == (list(range(40)), "")


def test_a_row_that_is_deleted_meanwhile_hides_no_other(puppet, site):
    with puppet.begin(puppet.open(site.page(LOSING))) as run:
        walk = read_list(run, run, main_sheet(run))
    assert (numbers(walk), walk.gap) == ([n for n in range(14) if n != 6], "")


def test_a_feed_that_is_not_scrolled_is_not_taken_for_whole(puppet, site):
    with puppet.begin(puppet.open(site.page(CHAT % "column"))) as run:
        walk = Walker.open(run, run, main_sheet(run)).from_afar()
    assert (len(walk.sheet.rows), walk.status) == (15, "unverified")
