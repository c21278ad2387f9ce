"""Which control the element table marks as the way to the next page."""

PAGERS = {
    "<a href=?p=1>« Previous</a> <a href=?p=3>Next »</a>": "Next »",
    "<button>1</button><button aria-current=page>2</button><button>3</button><button>9</button>": "3",
    "<b>1</b> <a href=?p=2>2</a> <a href=?p=3>3</a>": "2",
    "<button>1</button><button>2</button><button aria-current=page>3</button>": None,
    "<ul class=pager><li class=active><a href=#>1</a><li><a href=#>2</a><li><a href=#>&gt;</a></ul>": "2",
    "<button>‹</button><button>›</button><button>»</button>": "next",
    "<button>Show 20 more</button>": "Show 20 more",
    "<button>Zurück</button><button>Nächste Seite</button>": "Nächste Seite",
    "<button>Previous</button><button disabled>Next</button>": None,
    "<button>Next steps</button><button>Next month</button><button>More</button><button>2</button>": None,
}


def test_pagers(puppet, site):
    page, found = puppet.open(site.page("<h1>Notes</h1><p>One note.</p><div id=bar></div>")), {}
    with puppet.begin(page) as run:
        for pager in PAGERS:
            page.evaluate("(html) => { bar.innerHTML = html }", pager)
            onward = run.observe().next_page
            found[pager] = onward and onward.name
    assert found == PAGERS
