import { Camera } from "./camera.js";
import { drawArrow, drawDots, drawScene } from "./drawing.js";
import { Fingers, LINGER_MS } from "./fingers.js";
import { arrowOf, titleOf, wordsOf } from "./hints.js";
import { stayAwake, talk } from "./link.js";

const FIRST_ACTION = "jump";
const NOTE_MS = 2500;
const RIGHT_BUTTON = 2;
const IN_USE = { state: "busy", text: "Another pad is in use. Wait until it lets go." };
const STARTING = { state: "waiting", text: "Waiting for the avatar…" };
const [canvas, advice, actions, unpin] = ["pad", "advice", "actions", "unpin"].map((id) => document.getElementById(id));
const camera = new Camera(canvas);
const fingers = new Fingers(camera);
let scene = { capsules: [], handles: {}, hints: [], move: "" };
let chosen = FIRST_ACTION;
let arrow = null; // It stays where it is while a finger follows it.
let note = { text: "", until: 0 }; // The answer to the last attempt.

const chosenHint = () => scene.hints.find((hint) => hint.action === chosen);
const isAction = (move) => scene.hints.some((hint) => hint.action === move);
const say = (text, ms = NOTE_MS) => (note = { text, until: performance.now() + ms });

canvas.addEventListener("pointerdown", (event) => {
  fingers.down(event.pointerId, event.offsetX, event.offsetY, event.timeStamp);
  canvas.setPointerCapture(event.pointerId);
  note.until = 0;
});
canvas.addEventListener("pointermove", (event) => {
  if (event.button === RIGHT_BUTTON) fingers.pinWhenLifted(); // A second button comes as a move.
  for (const { offsetX, offsetY, timeStamp } of event.getCoalescedEvents?.() ?? [event]) {
    fingers.move(event.pointerId, offsetX, offsetY, timeStamp);
  }
});
canvas.addEventListener("pointerup", (event) => {
  const lingers = fingers.up(event.pointerId, event.timeStamp);
  if (lingers) say("Tap the dot to pin it. For a move, swipe faster.", LINGER_MS);
});
for (const name of ["pointercancel", "lostpointercapture"]) {
  canvas.addEventListener(name, (event) => fingers.cancel(event.pointerId, event.timeStamp));
}
addEventListener("blur", () => fingers.cancelAll());
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("wheel", (event) => (event.preventDefault(), camera.zoom(Math.exp(-event.deltaY / 600))), { passive: false });
unpin.addEventListener("click", () => fingers.pins.clear());

function choose(action) {
  chosen = action;
  note.until = 0;
  for (const button of actions.children) button.ariaPressed = button.value === action;
}

function offerActions() {
  const names = scene.hints.map((hint) => hint.action);
  if (names.join() === [...actions.children].map((button) => button.value).join()) return;
  const buttons = names.map((value) => Object.assign(document.createElement("button"), { value, textContent: titleOf(value) }));
  for (const button of buttons) button.onclick = () => (choose(button.value), camera.lookFromTheSide());
  actions.replaceChildren(...buttons);
  choose(names.includes(chosen) ? chosen : names[0]);
}

function currentAdvice(time) {
  if (!scene.move) return "";
  if (scene.move === "return") return "Done! Stepping back…";
  if (isAction(scene.move)) return `${titleOf(scene.move)}!`;
  if (scene.move !== "pose") return "Wait: the avatar is doing something else";
  if (time < note.until) return note.text;
  const hint = chosenHint();
  if (!hint) return "Drag a dot";
  return arrow ? wordsOf(hint, camera.stance.heading) : "Tap a move to see its swipe";
}

function draw(time) {
  const pen = canvas.getContext("2d");
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.round(length * devicePixelRatio));
  Object.assign(canvas, { width, height }); // This clears it too.
  pen.scale(devicePixelRatio, devicePixelRatio);
  const seen = Object.fromEntries(Object.entries(scene.handles).map(([joint, place]) => [joint, camera.project(place)]));
  const hint = chosenHint();
  if (!fingers.held.size) arrow = hint && scene.move === "pose" ? arrowOf(hint, scene.handles[hint.joint], camera) : null;
  fingers.favoured = arrow && hint?.joint;

  drawScene(pen, camera, scene.capsules);
  drawDots(pen, seen, fingers, time);
  if (arrow) drawArrow(pen, arrow, time);
  const text = currentAdvice(time);
  if (advice.textContent !== text) advice.textContent = text;
  unpin.hidden = ![...fingers.pins.values()].some((pin) => pin.until === Infinity);
  Object.assign(canvas.dataset, { handles: JSON.stringify(seen), arrow: JSON.stringify(arrow), action: arrow ? chosen : "" });
  requestAnimationFrame(draw);
}

function receive(reply) {
  if (isAction(scene.move) && reply.move === "pose") say(`Nearly a ${titleOf(scene.move).toLowerCase()}. Swipe all the way.`);
  scene = reply;
  fingers.handles = reply.handles;
  camera.stance = reply.stance;
  if (isAction(reply.move)) {
    fingers.actionPlays();
    note.until = 0;
  }
  offerActions();
  if (!reply.move) return STARTING;
  if (!reply.in_use) return undefined;
  fingers.pins.clear(); // They would take the avatar unawares, once it is free.
  return IN_USE;
}

stayAwake();
requestAnimationFrame(draw);
talk(() => ({ samples: fingers.collect(performance.now()) }), receive);
