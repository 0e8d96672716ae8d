from playwright.sync_api import expect

from gnn_viz.lessons.lesson import built_in
from tests.browser.looking import epoch, pixels, values
from tests.helpers import mirror_of

OVERFLOWING = "boxes => boxes.filter(box => box.scrollHeight > box.clientHeight + 1).length"


def walk(visitor, steps):
    """With one clicker key."""
    for step in steps:
        expect(visitor.page.locator(".telling h2")).to_have_text(step.title)
        visitor.ready()
        if step.question:
            expect(visitor.page.locator(".task h3")).to_have_text("Predict")
            visitor.page.keyboard.press("PageDown")
            expect(visitor.page.locator(".task h3")).to_contain_text("It is")
            visitor.ready()
        assert (
            visitor.page.locator(".card > .remark:visible, .notice:visible").all_inner_texts() == []
        )
        for card in visitor.page.locator(".card:visible:not(.story, .chart)").all():
            assert card.get_attribute("data-state") == "ready"
        assert pixels(visitor.page.locator(".card:visible").last).std() > 3
        yield step
        visitor.page.keyboard.press("PageDown")


def test_every_step_of_every_lesson(visit):
    visitor = visit()
    visitor.page.get_by_role("link", name="Start the lessons").click()
    for step in walk(visitor, [step for lesson in built_in().values() for step in lesson.steps]):
        assert visitor.page.locator(".telling, .task").evaluate_all(OVERFLOWING) == 0, step.title


def test_a_prediction_is_checked_and_the_working_revealed(visit):
    visitor = visit("lessons?lesson=graphsage")
    for guess, verdict in ((("1", "0"), "Not 1, 0. It is"), (("[2/3,", "0,33]"), "Right:")):
        expect(visitor.panel("working").locator(".body")).to_be_hidden()
        expect(visitor.panel("weights").locator(".body")).to_have_attribute("inert", "")
        for k, text in enumerate(guess, 1):
            visitor.page.get_by_label(f"Value {k}").fill(text)
        visitor.press("Check")
        expect(visitor.page.locator(".task h3")).to_have_text(f"{verdict} [0.667, 0.333]")
        visitor.page.get_by_label("Weight 5").fill("6")
        visitor.ready()
        assert round(values(visitor.panel("working").locator(".total .vector i"))[-2], 4) == 4
        visitor.press("Restart")
        expect(visitor.page.get_by_label("Weight 5")).to_have_value("3")


def test_presenter_mode_is_in_the_link_and_works_in_a_frame(visit, browser, server, tmp_path):
    visitor = visit("lessons?lesson=karate&step=3")
    size = "text => parseFloat(getComputedStyle(text).fontSize)"
    before = visitor.page.locator(".telling").evaluate(size)
    visitor.press("Present")
    expect(visitor.page.get_by_test_id("stHeader")).to_be_hidden()
    assert visitor.page.locator(".telling").evaluate(size) > 1.2 * before
    visitor.press("Step forward")
    visitor.page.keyboard.press("Home")
    visitor.ready()
    assert epoch(visitor) == 0
    visitor.page.wait_for_url("**present=true")

    frame = f'<iframe src="{visitor.page.url}" width="1200" height="700"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with mirror_of(tmp_path) as (course, _):
        visitor.page.goto(course)
        inside = visitor.page.frame_locator("iframe")
        inside.locator(".presenting .telling h2").click()
        visitor.page.keyboard.press("PageUp")
        expect(inside.locator(".telling h2")).to_have_text("How far a node can hear")
        expect(inside.get_by_test_id("stHeader")).to_be_hidden()


def test_a_lecturer_writes_a_lesson_and_another_opens_it(visit):
    author = visit("train?graph=karate&trained=7&node=3")
    author.press("Save")
    author.page.get_by_text("Add this view to a lesson").click()
    author.page.get_by_label("Step title").fill("<b>Seven</b>")
    author.page.get_by_label("Text, in Markdown").fill("Only **seven** epochs.")
    author.press("Add step")
    author.page.keyboard.press("Escape")
    author.go("Lessons")
    author.press("Lesson files")
    file = author.download(author.page.get_by_role("button", name="TOML"))

    reader = visit("lessons")
    reader.press("Lesson files")
    reader.upload(file)
    expect(reader.page.locator(".telling h2")).to_have_text("<b>Seven</b>")
    expect(reader.page.locator(".telling strong")).to_have_text("seven")
    expect(reader.panel("inside")).to_contain_text("Inside node 3 at epoch 7")


def test_a_lesson_plays_from_disk(visit):
    visitor = visit("lessons?lesson=karate")
    visitor.press("Lesson files")
    page = visitor.download(visitor.page.get_by_role("button", name="HTML"))
    saved = visit(page)
    assert len(list(walk(saved, built_in()["karate"].steps))) == 5
    saved.panel("why-edges").get_by_role("button", name="knock out").first.click()
    expect(saved.page.locator(".notice")).to_contain_text("cannot compute that")
