def test_the_html_report_on_sharded_tensor(reports, browser):
    page = browser.new_page(color_scheme="light")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto((reports / "others.html").as_uri())
    section = page.locator("section", has=page.locator("h2", has_text="ShardedTensor"))
    names = section.locator("tbody tr:visible th")
    assert names.count() > 650
    assert "compared" in section.locator(".card", has_text="behaviour").inner_text()

    page.fill("#search", "ELEMENT_size")
    assert "element_size" in names.all_inner_texts()
    row = section.locator("tbody tr", has=page.get_by_role("rowheader", name="element_size", exact=True))
    assert "Allowed" in row.locator(".badge").all_inner_texts()
    row.locator("summary").first.click()
    assert "no sharded implementation" in row.inner_text()
    assert "x.element_size() with" in row.inner_text()

    page.fill("#search", "")
    page.select_option("#rule", "only-right")
    assert "local_shards" in names.all_inner_texts()
    page.uncheck("[value=allowed]")
    assert section.get_by_text("No member matches.").is_visible()

    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert (len(requests), errors) == (1, [])
