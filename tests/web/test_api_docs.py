from playwright.sync_api import expect


def test_the_api_docs_need_no_other_site(page, http):
    foreign = []
    page.route(
        lambda url: not url.startswith(str(http.base_url)),
        lambda route: (foreign.append(route.request.url), route.abort()),
    )
    page.goto(str(http.base_url.join("/docs")))
    expect(page.locator('[data-path="/dichotomy"]')).to_be_visible()
    assert foreign == []
