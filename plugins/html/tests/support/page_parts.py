"""Finding things on a page, as text or in a browser."""

import re
from html import unescape

from playwright.sync_api import expect

NARROW = {"viewport": {"width": 360, "height": 740}}

_OVERFLOWING = """() => [document.documentElement, document.querySelector("#episode-body")]
    .filter((each) => each && each.scrollWidth > each.clientWidth).length"""
_CUT_LABELS = """() => [...document.querySelectorAll(".plot svg text")].filter((text) => {
    const [own, frame] = [text, text.closest(".plot")].map((each) => each.getBoundingClientRect());
    const outside = own.left < frame.left - 1 || own.right > frame.right + 1
        || own.top < frame.top - 1 || own.bottom > frame.bottom + 1;
    return own.width && (outside || text.textContent.includes("\\u2026"));
}).map((text) => text.textContent)"""


def words(page):
    prose = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", prose)).split())


def drawn(page):
    expect(page.locator("#count", has_text="Reading")).to_have_count(0)
    expect(page.locator(".plot:visible:not([data-drawn])")).to_have_count(0)
    return page


def tasks(page):
    return page.locator("#episode-table tbody th")


def panel(page, title):
    return page.locator(".panel").filter(has=page.get_by_role("heading", name=title, exact=True))


def opened(page):
    """Wait for the view of an episode."""
    expect(page.locator("#episode[open] #episode-body[aria-busy=false]")).to_be_visible()
    return drawn(page).get_by_role("dialog")


def open_episode(page, position=0):
    tasks(page).nth(position).get_by_role("link").click()
    return opened(page)


def find(page, query):
    """Filter the episodes, and return how many match."""
    page.get_by_role("searchbox").fill(query)
    return matching(page)


def matching(page):
    count = re.search(r"of ([\d,]+)", page.locator("#count").inner_text())
    return int(count[1].replace(",", "")) if count else 0


def fits(page):
    return not page.evaluate(_OVERFLOWING)


def cut_labels(page):
    return page.evaluate(_CUT_LABELS)
