"""Gestures on the map's page."""

# What VS Code gives a web view. Its state outlives a reload.
EDITOR = """
window.sent = [];
window.acquireVsCodeApi = () => ({
  postMessage: (each) => sent.push(each),
  getState: () => JSON.parse(sessionStorage.state ?? "{}"),
  setState: (state) => (sessionStorage.state = JSON.stringify(state)),
});
"""


def box(page, name):
    return page.locator(f'.box[data-name="{name}"]')


def tell(page, **message):
    page.evaluate("(data) => dispatchEvent(new MessageEvent('message', { data }))", message)


def settle(page):
    """What changes the room for the drawing, as a legend does, has it drawn again in the next frame."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def double_click(locator):
    settle(locator.page)
    place = locator.bounding_box()
    double_click_at(locator.page, place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)


def double_click_at(page, x, y):
    """Firefox's driver makes only the two clicks. The event that follows them goes to what is then there."""
    page.mouse.dblclick(x, y)
    if page.context.browser.browser_type.name == "firefox":
        event = "new MouseEvent('dblclick', { bubbles: true, clientX: x, clientY: y })"
        page.evaluate(f"([x, y]) => document.elementFromPoint(x, y).dispatchEvent({event})", [x, y])


def click_arrow(page, selector):
    settle(page)
    point = page.locator(f"{selector} .shaft").evaluate(
        "(p) => DOMMatrix.fromMatrix(p.getScreenCTM()).transformPoint(p.getPointAtLength(40)).toJSON()"
    )
    page.mouse.click(point["x"], point["y"])
