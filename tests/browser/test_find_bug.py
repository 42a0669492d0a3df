from playwright.sync_api import expect


def test_pasted_arrays_are_checked_and_lead_to_their_step(visit, server):
    explorer = visit(f"{server.url}/#practice/check")
    page = explorer.page
    explorer.press("Try an example")
    report = page.locator(".bug-report")
    expect(report).to_contain_text("Right: dW2, db2.")
    expect(report).to_contain_text("g′(a) in place of g′(z)")
    explorer.press("See this step")
    expect(page.locator(".solution .diagram")).to_be_visible()
    explorer.press("Back to the report")
    expect(report).to_contain_text("g′(a) in place of g′(z)")

    page.get_by_label("L2 penalty").fill("0,7/4")
    explorer.press("Check my gradients")
    expect(report).to_contain_text("without the penalty's part")

    page.get_by_label("Your gradients").fill("0.1 0.2")
    expect(report).not_to_contain_text("Right")
    explorer.press("Check my gradients")
    expect(report).to_contain_text("Put a name before each array")
    page.reload()
    expect(page.get_by_label("Your gradients")).to_have_value("0.1 0.2")


def test_a_programs_bug_opens_its_graph(visit, server):
    explorer = visit(f"{server.url}/#practice/check")
    page = explorer.page
    explorer.press("A program")
    explorer.press("Try an example")
    expect(page.locator(".bug-report")).to_contain_text("only one of the places")
    explorer.press("See this step")
    expect(page.locator(".graph-diagram")).to_be_visible()
