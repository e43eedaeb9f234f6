"""The web viewer in a browser with no GPU, where each frame of the 3D view costs about a second of CPU."""

from live import PATIENCE

_DRAW_NOTHING = """
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
  WebGL2RenderingContext.prototype[name] = () => {};
}
// Compiling the real shaders takes seconds, and clearing and copying a whole canvas takes most of a core.
const {shaderSource} = WebGL2RenderingContext.prototype;
const {getContext} = HTMLCanvasElement.prototype;
WebGL2RenderingContext.prototype.shaderSource = function (shader) {
  shaderSource.call(this, shader, "#version 300 es\\nvoid main() {}");
};
WebGL2RenderingContext.prototype.clear = () => {};
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  if (kind !== "webgl2") return getContext.call(this, kind, options);
  this.width = this.height = 1;
  for (const side of ["width", "height"]) Object.defineProperty(this, side, {value: 1, writable: true});
  return getContext.call(this, kind, {...options, antialias: false});
};
"""


def undrawn_page(browser, width, height, **options):
    """A page for a test that looks at no pixel. Its scripts, panels and clicks work, and its 3D view stays blank."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE * 1000)
    page.add_init_script(_DRAW_NOTHING)
    return page


def wait_for_skin(page, who=""):
    """Until the page poses the skin of the player with this topic prefix."""
    page.wait_for_function(
        """name => {
          let isBound = false;
          window.__viserMutable?.nodeRefFromName[name]?.traverse((object) => (isBound ||= object.userData.isBound));
          return isBound;
        }""",
        arg=f"/bodies/{who}body/skin",
        polling=200,
    )


def text_field(page, label):
    """viser does not tie a text field to its label, so it is found as the label's neighbour."""
    return page.locator(f'div:has(> p > label:text-is("{label}")) + div input')
