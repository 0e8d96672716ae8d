import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest
from playwright.sync_api import expect

from gnn_viz.ui import shell
from gnn_viz.ui.housekeeping import SECONDS_BETWEEN_COLLECTIONS
from tests.browser.looking import epoch, pixels
from tools.driver import serving

TITLES = list(shell.TITLES.values())


def test_a_fresh_server_opens_on_any_page_with_one_menu(visit):
    with serving() as fresh:
        visitor = visit("attention", url=fresh.url)
        assert visitor.page.get_by_test_id("stTopNavLink").all_inner_texts() == TITLES
        expect(visitor.page.get_by_test_id("stSidebar")).to_have_count(0)
        expect(visitor.panel("listening")).to_contain_text("listens to")
        visitor.page.close()


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}


def test_work_follows_the_user_and_is_nobody_elses(visit):
    visitor = visit("train")
    visitor.choose("Graph", "Les Misérables")
    visitor.enter("Width", 7)
    visitor.find("cosette")
    for _ in range(5):
        visitor.press("Step forward")
    for title in [*TITLES, "Train"]:
        visitor.go(title)
    expect(visitor.page.get_by_role("spinbutton", name="Width")).to_have_value("7")
    expect(visitor.panel("inside")).to_contain_text("Inside node Cosette at epoch 5")
    expect(visit("train").panel("inside")).to_contain_text("Inside node 6 at epoch 0")


def test_changing_the_graph_in_mid_run_leaves_no_old_result(visit):
    visitor = visit("train")
    visitor.press("Train")
    visitor.choose("Graph", "Grid")
    visitor.page.wait_for_timeout(500)
    assert epoch(visitor) == 0
    expect(visitor.panel("graph")).to_contain_text("of 64 nodes")


def test_closing_the_tab_stops_the_work(visit, server):
    visitor = visit("train")
    visitor.press("More")
    visitor.enter("Epochs", 10_000)
    visitor.page.keyboard.press("Escape")
    visitor.page.locator(".transport select").select_option(label="Flat out")
    visitor.page.get_by_role("button", name="Train", exact=True).click()
    visitor.page.wait_for_function("+document.querySelector('.timeline').value > 0")
    visitor.page.close()
    time.sleep(1)
    assert psutil.Process(server.process.pid).cpu_percent(1) < 20


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_projector_in_both_themes(visit, scheme):
    visitor = visit(color_scheme=scheme)
    visitor.choose("Graph", "Karate club")
    for title in TITLES[:-1]:
        visitor.go(title)
        box = visitor.page.locator(".gnn-viz").bounding_box()
        assert box["y"] + box["height"] <= 768
        assert (pixels(visitor.page.locator(".card:visible").first).mean() < 100) == (
            scheme == "dark"
        )


def test_a_departed_visitors_work_is_let_go(visit):
    with serving(flags=["--server.disconnectedSessionTTL=1"]) as server:
        visitor = visit("train?graph=karate", url=server.url)
        with visitor.page.expect_request("**/gnn-viz/workspace") as asked:
            visitor.press("Step forward")
        request = asked.value
        again = Request(request.url, request.post_data_buffer, request.headers)
        assert urlopen(again).status == 200
        visitor.page.close()
        # Streamlit's loop holds on to the last visitor that it served, so another comes.
        newcomer = visit("", url=server.url)
        with pytest.raises(HTTPError, match="410"):  # noqa: PT012
            for _ in range(4 * SECONDS_BETWEEN_COLLECTIONS):
                urlopen(again).close()
                time.sleep(1)
        newcomer.page.close()
