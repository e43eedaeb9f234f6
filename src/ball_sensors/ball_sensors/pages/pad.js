import { Camera } from "./camera.js";
import { stayAwake, talk } from "./link.js";

const MOST_FINGERS = 10;
const REACH_METRES = 0.16;
const canvas = document.getElementById("pad");
const camera = new Camera(canvas);
const pointers = new Map(); // Those with a joint hold it. The rest move the camera.
const pins = new Map();
let scene = { capsules: [], handles: {} };
let nextId = 100;

function partAt(x, y) {
  const taken = new Set([...pointers.values()].map((pointer) => pointer.joint));
  let best = null;
  for (const [joint, place] of Object.entries(scene.handles)) {
    const seen = camera.project(place);
    const gap = Math.hypot(seen.x - x, seen.y - y);
    if (!taken.has(joint) && gap < Math.max(REACH_METRES * seen.scale, 22) && (!best || gap < best.gap)) {
      best = { joint, gap, dx: seen.x - x, dy: seen.y - y };
    }
  }
  return best;
}

canvas.addEventListener("pointerdown", ({ pointerId, offsetX: x, offsetY: y, button }) => {
  const part = partAt(x, y);
  if (button === 2) {
    if (part && !pins.delete(part.joint)) pins.set(part.joint, { id: nextId++, origin: scene.handles[part.joint] });
  } else if (pointers.size < MOST_FINGERS) {
    pins.delete(part?.joint);
    pointers.set(pointerId, { ...part, x, y, landed: { x, y }, id: nextId++ });
    canvas.setPointerCapture(pointerId);
  }
});

canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  const pointer = pointers.get(pointerId);
  if (!pointer) return;
  const free = [...pointers.values()].filter((other) => !other.joint);
  const other = free.find((own) => own !== pointer);
  if (!pointer.joint) {
    camera.orbit((x - pointer.x) / free.length, (y - pointer.y) / free.length);
    if (other) camera.zoom((Math.hypot(x - other.x, y - other.y) + 1) / (Math.hypot(pointer.x - other.x, pointer.y - other.y) + 1));
  }
  Object.assign(pointer, { x, y });
});

for (const name of ["pointerup", "pointercancel", "lostpointercapture"]) {
  canvas.addEventListener(name, (event) => pointers.delete(event.pointerId));
}
addEventListener("blur", () => pointers.clear());
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => (event.preventDefault(), camera.zoom(Math.exp(-event.deltaY / 600))), { passive: false });

function fingers() {
  // A quick finger has moved on before the next message, and a stroke is told by its start: send where it landed first.
  const held = [...pointers.values()].filter((pointer) => pointer.joint).map((pointer) => ({ ...pointer, ...pointer.landed }));
  for (const pointer of pointers.values()) delete pointer.landed;
  return [
    ...held.map(({ id, joint, x, y, dx, dy }) => ({ id, joint, pinned: false, ...camera.ray(x + dx, y + dy) })),
    ...[...pins].map(([joint, pin]) => ({ ...pin, joint, pinned: true, direction: [0, 0, 0] })),
  ];
}

function draw() {
  const [pen, view, ratio] = [canvas.getContext("2d"), camera.view, devicePixelRatio];
  Object.assign(canvas, { width: view.width * ratio, height: view.height * ratio });
  pen.scale(ratio, ratio);
  pen.lineCap = "round";
  const line = (ends, radius, colour) => {
    const [a, b] = ends.map((end) => camera.project(end, view));
    Object.assign(pen, { lineWidth: radius * (a.scale + b.scale), strokeStyle: colour });
    pen.beginPath();
    pen.moveTo(a.x, a.y);
    pen.lineTo(b.x + 0.01, b.y);
    pen.stroke();
  };
  for (let at = -1; at <= 1; at += 0.5) {
    line([[at, -1, 0], [at, 1, 0]], 0.003, "#b9c2d0");
    line([[-1, at, 0], [1, at, 0]], 0.003, "#b9c2d0");
  }
  const nearness = ([a, b]) => camera.project(a, view).scale + camera.project(b, view).scale;
  for (const [a, b, radius] of scene.capsules) line([a, b].map(([x, y]) => [x, y, 0]), radius * 0.5, "#d3d9e3");
  for (const [a, b, radius, colour] of scene.capsules.toSorted((one, other) => nearness(one) - nearness(other))) {
    for (const [share, light] of [[1, 195], [0.72, 250]]) line([a, b], radius * share, `rgb(${colour.map((part) => part * light)})`);
  }
  const held = new Set([...pointers.values()].map((pointer) => pointer.joint));
  const seen = {};
  for (const [joint, place] of Object.entries(scene.handles)) {
    line([place, place], 0.03, pins.has(joint) ? "#e0312a" : held.has(joint) ? "#ffd84d" : "#28dca088");
    seen[joint] = camera.project(place, view);
  }
  canvas.dataset.handles = JSON.stringify(seen);
  requestAnimationFrame(draw);
}

stayAwake();
draw();
talk(
  () => ({ fingers: fingers() }),
  (reply) => {
    scene = reply;
    document.getElementById("move").textContent = reply.move.replaceAll("_", " ");
  },
);
