"""What the page quotes."""

from playwright.sync_api import expect

from support.pages import button, downloaded, expect_counts, find_themes, link, read_rows, sort


def test_a_barred_row_is_not_quoted_and_a_pinned_one_is(page):
    shown = sort(page, "text\nIt is good\nThe park is good\nIt is bad\n")
    button(shown.locator(".camp.against"), "Bar").click()
    expect(shown.locator(".camp.against")).not_to_contain_text("It is bad")
    expect_counts(page, 2, 1, 0)
    assert "It is bad" not in downloaded(page, "Report")[1]
    button(read_rows(page).nth(1), "Pin").click()
    expect(shown.locator(".undo")).to_contain_text("Row 2 is pinned")
    link(shown, "Overview").click()
    pin = button(shown.locator(".quote", has_text="The park is good"), "Pin")
    expect(pin).to_have_attribute("aria-pressed", "true")


def test_a_themes_quotation_can_be_barred(page):
    quotes = find_themes(page).locator("article").first.locator(".quote")
    barred = quotes.first.locator("blockquote").inner_text()
    button(quotes.first, "Bar").click()
    expect(quotes.locator("blockquote").get_by_text(barred, exact=True)).to_have_count(0)
    expect(page.locator(".ranking b")).to_have_text(["4", "3"])


def test_the_page_says_how_many_statements_were_trimmed(page):
    shown = sort(page, 'text\n"It is good\n\n> It is bad"\nIt is bad\n')
    expect(shown).to_contain_text("were passed over in 1 statement")
