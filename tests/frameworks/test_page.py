def test_the_html_report_on_sharded_tensor(full_run, browser):
    page = browser.new_page(color_scheme="light")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto((full_run / "report.html").as_uri())
    section = page.locator("section", has=page.locator("h2", has_text="sharded_tensor.ShardedTensor"))
    names = section.locator("tbody tr:visible th")
    assert names.count() == 710
    assert "of 702 compared" in section.locator(".card", has_text="behaviour").inner_text()

    page.fill("#search", "ELEMENT_size")
    assert "element_size" in names.all_inner_texts()
    row = section.locator("tbody tr", has=page.get_by_role("rowheader", name="element_size", exact=True))
    assert row.locator(".badge").all_inner_texts() == ["Agrees", "Agrees", "Allowed"]
    row.locator("summary").click()
    assert "no sharded implementation" in row.inner_text()
    assert "x.element_size() with" in row.locator("dl").inner_text()

    page.fill("#search", "")
    page.select_option("#rule", "only-right")
    assert names.count() == 8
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
