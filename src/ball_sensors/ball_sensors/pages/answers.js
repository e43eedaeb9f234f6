// The box that answers each attempt, and in between says what to do.

import { picture } from "./pictures.js";

const SHOWN_MS = 5000;
const TYPE_SIZES = ["16px", "14px", "12px", "10px"]; // The first at which the words fit the box is used.
const BUZZ_MS = { hit: 30, miss: [20, 80, 20] };
const [box, frame, label, detail] = ["answer", "picture", "label", "detail"].map((id) => document.getElementById(id));
let advice = { title: "", text: "" };
let timer = null;

export const words = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
export const deedOf = (shape) => (shape?.move ? words(shape.move) : shape?.push ? `push ${shape.push}` : "");

function fitType() {
  for (const size of TYPE_SIZES) {
    box.style.fontSize = size;
    if (label.parentElement.offsetHeight <= box.clientHeight) return;
  }
}

function show({ title, text, mood = "", shape }) {
  box.dataset.mood = mood;
  frame.replaceChildren(picture(shape?.points, { running: true }));
  label.textContent = title;
  detail.textContent = text;
  fitType();
}

new ResizeObserver(fitType).observe(box);

// What stands in the box while there is no answer.
export function advise(title, text) {
  if (title === advice.title && text === advice.text) return;
  advice = { title, text };
  if (timer === null) show(advice);
}

export function clearAnswer() {
  clearTimeout(timer);
  timer = null;
  show(advice);
}

// `mood` is hit, miss or nothing.
export function say(answer) {
  clearTimeout(timer);
  timer = setTimeout(clearAnswer, SHOWN_MS);
  show(answer);
  box.animate([{ opacity: 0.2 }, { opacity: 1 }], 300); // So that the same answer twice is seen as two.
  if (answer.mood && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS[answer.mood]);
}

export const sayMiss = (title, text, shape) => say({ title, text, shape, mood: "miss" });

// An answer from the node. `shape` is the one that it names, if any.
export function sayAnswer({ status, power, reason, move }, shape) {
  const deed = deedOf(shape);
  if (status === "named" && deed) say({ title: deed, text: `${words(shape.label)} · power ${power.toFixed(1)}`, shape, mood: "hit" });
  else if (status === "named") sayMiss("No move for that", "Draw one of the shapes shown.");
  else if (status === "unknown" && deed) sayMiss("Nearly!", `Try again for ${deed}: bigger, from the dot.`, shape);
  else if (status === "unknown") sayMiss("Not understood", "Draw a shape big and briskly, from its green dot.");
  else if (status === "faulty") sayMiss("No shape", `${sentence(reason)} Hold, draw in the air, then let go.`);
  else if (status === "unpressed") sayMiss("Hold the button", "Keep it down while you draw.");
  else if (status === "refused") sayMiss(`No ${words(move)} now`, sentence(reason));
  else if (status === "failed") sayMiss("That did not work", sentence(reason));
}
