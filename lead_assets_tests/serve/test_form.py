from playwright.sync_api import expect

from lead_assets_tests.browser import browser  # noqa: F401
from lead_assets_tests.serve.conftest import score
from lead_assets_tests.serve.server import serving

PATIENCE_MS = 60_000
MARKUP = "<img src=x onerror=alert(1)>"


def test_the_form_scores_a_lead_with_a_token_and_nothing_from_elsewhere(browser, _served_home, api):  # noqa: F811
    expect.set_options(timeout=PATIENCE_MS)
    page, fetched, errors = browser.new_page(), [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    with serving(_served_home.root, token="s3cret") as (address, _):
        page.goto(address)
        page.get_by_label("token").fill("s3cret")
        page.get_by_role("button", name="Continue").click()
        page.get_by_label("Job title").fill("VP Sales")
        page.get_by_label("Employees").fill("lots")
        page.get_by_role("button", name="Add an activity").click()
        page.locator("[data-key=type]").select_option("form_submit")
        page.get_by_role("button", name="Score").click()
        expect(page.locator("label:has([aria-invalid])")).to_contain_text("must be a number")

        page.get_by_label("Employees").fill("51-200")
        page.get_by_role("button", name="Score").click()
        fields = {"title": "VP Sales", "employees": "51-200"}
        answer = score(api, fields=fields, activities=[{"type": "form_submit"}])
        expect(page.locator("#answer li")).to_have_text(answer["reasons"])
        expect(page.locator("#answer .bar b").first).to_have_text(str(answer["score"]))

        page.route("**/score", lambda route: route.fulfill(json=answer | {"reasons": [MARKUP]}))
        page.get_by_role("button", name="Score").click()
        expect(page.locator("#answer li")).to_have_text([MARKUP])

        page.get_by_role("link", name="API").click()
        expect(page.get_by_text("/api/orgs/{org}/score")).to_be_visible()
    assert not errors
    assert all(url.startswith((address, "data:")) for url in fetched)
