// The pad's picture: the floor, the avatar, its dots and the hint's arrow.

import { LINGER_MS } from "./fingers.js";

const COLOURS = { grid: "#b9c2d0", shadow: "#d3d9e3", free: "#28dca0aa", held: "#ffd84d", pinned: "#e0312a", hint: "#f07800" };
const LEAST_DOT = 6; // Pixels of radius.
const TRACE_MS = 600; // The dot runs along the arrow at the pace of a good swipe,
const TRACE_PERIOD_MS = 1600; // and then waits.
const HEAD_PIXELS = 20;

function stroke(pen, points, width, colour) {
  Object.assign(pen, { lineWidth: width, strokeStyle: colour, lineCap: "round", lineJoin: "round" });
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  pen.lineTo(points.at(-1).x + 0.01, points.at(-1).y); // A line of no length is not drawn.
  pen.stroke();
}

function ring(pen, { x, y }, radius, colour, share = 1) {
  Object.assign(pen, { lineWidth: 4, strokeStyle: colour });
  pen.beginPath();
  pen.arc(x, y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  pen.stroke();
}

export function drawScene(pen, camera, capsules) {
  const view = camera.view;
  const line = (ends, radius, colour) => {
    const [a, b] = ends.map((end) => camera.project(end, view));
    stroke(pen, [a, b], radius * (a.scale + b.scale), colour);
  };
  const { x, y } = camera.stance;
  for (let at = -1; at <= 1; at += 0.5) {
    line([[x + at, y - 1, 0], [x + at, y + 1, 0]], 0.003, COLOURS.grid);
    line([[x - 1, y + at, 0], [x + 1, y + at, 0]], 0.003, COLOURS.grid);
  }
  const nearness = ([a, b]) => camera.project(a, view).scale + camera.project(b, view).scale;
  for (const [a, b, radius] of capsules) line([a, b].map((end) => end.with(2, 0)), radius * 0.5, COLOURS.shadow);
  for (const [a, b, radius, colour] of capsules.toSorted((one, other) => nearness(one) - nearness(other))) {
    for (const [share, light] of [[1, 195], [0.72, 250]]) line([a, b], radius * share, `rgb(${colour.map((part) => part * light)})`);
  }
}

// `seen` gives each part's place on the screen. A part that lingers has a ring that runs out.
export function drawDots(pen, seen, fingers, time) {
  const held = fingers.held;
  for (const [joint, place] of Object.entries(seen)) {
    const until = fingers.pins.get(joint)?.until;
    const radius = Math.max(0.035 * place.scale, LEAST_DOT);
    const kind = until === Infinity ? "pinned" : until || held.has(joint) ? "held" : "free";
    stroke(pen, [place], 2 * radius, COLOURS[kind]);
    if (until) ring(pen, place, radius + 8, COLOURS.pinned, Math.min(Math.max((until - time) / LINGER_MS, 0), 1));
  }
}

export function drawArrow(pen, corners, time) {
  const [before, tip] = corners.slice(-2);
  const back = Math.atan2(before.y - tip.y, before.x - tip.x);
  const barb = (angle) => ({ x: tip.x + HEAD_PIXELS * Math.cos(angle), y: tip.y + HEAD_PIXELS * Math.sin(angle) });
  for (const [width, colour] of [[10, "white"], [6, COLOURS.hint]]) {
    stroke(pen, corners, width, colour);
    stroke(pen, [barb(back - 0.5), tip, barb(back + 0.5)], width, colour);
  }
  ring(pen, corners[0], 17, COLOURS.hint);

  const legsGone = ((time % TRACE_PERIOD_MS) / TRACE_MS) * (corners.length - 1);
  const [from, to] = corners.slice(Math.floor(legsGone));
  if (!to) return;
  const share = legsGone % 1;
  stroke(pen, [{ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }], 26, "#14171faa");
}
