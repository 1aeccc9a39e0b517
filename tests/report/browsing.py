"""Gestures on the map's page."""

import json

# What VS Code gives a web view.
EDITOR = """
window.sent = [];
window.acquireVsCodeApi = () => ({
  postMessage: (each) => sent.push(each),
  getState: () => JSON.parse(window.savedState ?? "{}"),
  setState: (state) => (window.savedState = JSON.stringify(state)),
});
"""


def box(page, name):
    return page.locator(f'.box[data-name="{name}"]')


def tell(page, **message):
    page.evaluate("(data) => dispatchEvent(new MessageEvent('message', { data }))", message)


def reload_in_editor(page):
    """The state is handed over from outside, as in VS Code. A browser's storage may lag behind."""
    page.add_init_script(f"window.savedState = {json.dumps(page.evaluate('savedState'))};")
    page.reload()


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
