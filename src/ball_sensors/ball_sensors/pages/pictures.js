// A shape as a picture: a green dot where it starts, its line, and an arrow.

const CLOSED_GAP = 0.5; // A line that ends this near its start would hide its arrow under the dot,
const CLOSED_ARROW_AT = 0.86; // so the arrow stands at this share of its length instead.
const ARROW_BASE = 0.15; // The arrow's direction is taken over this length of the line.

function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function arrowOn(line) {
  const length = line.getTotalLength();
  const [first, last] = [line.getPointAtLength(0), line.getPointAtLength(length)];
  const isClosed = Math.hypot(last.x - first.x, last.y - first.y) < CLOSED_GAP;
  const along = isClosed ? CLOSED_ARROW_AT * length : length;
  const [from, to] = [line.getPointAtLength(along - ARROW_BASE), line.getPointAtLength(along)];
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return element("path", { class: "arrow", d: "M.25 0L-.3 .3V-.3Z", transform: `translate(${to.x} ${to.y}) rotate(${degrees})` });
}

// `points` are [right, up], within -1 to 1. With `running`, a dot draws the shape over and over. No points give no picture.
export function picture(points, { running = false } = {}) {
  if (!points?.length) return "";
  const d = `M${points.map(([right, up]) => `${right} ${-up}`).join("L")}`;
  const line = element("path", { class: "line", d });
  const start = element("circle", { class: "start", cx: points[0][0], cy: -points[0][1], r: 0.26 });
  const svg = element("svg", { viewBox: "-1.35 -1.35 2.7 2.7", "aria-hidden": true }, line, arrowOn(line), start);
  if (running) {
    const motion = { path: d, dur: "2s", repeatCount: "indefinite", calcMode: "linear", keyPoints: "0;0;1;1", keyTimes: "0;0.15;0.85;1" };
    svg.append(element("circle", { class: "runner", r: 0.14 }, element("animateMotion", motion)));
  }
  return svg;
}
