import { advise, clearAnswer, deedOf, say, sayAnswer, sayMiss, words } from "./answers.js";
import { button, endLesson, followLesson, lessonKind, offerLessons, takeWishes } from "./lessons.js";
import { stayAwake, talk } from "./link.js";
import { hasStarted, motion, setHeld, startMotion, takeMotion } from "./motion.js";
import { picture } from "./pictures.js";

const ANSWER_MS = 3000; // An attempt that the scene has not answered by then is answered by the page.
const KEY_MOVES = ["pass", "shoot"]; // A game needs these at hand, so they stand among the shapes even if they have none.
const byId = (id) => document.getElementById(id);
const hold = byId("hold");
const tabs = new Map([...document.querySelectorAll("[role=tab]")].map((tab) => [tab.getAttribute("aria-controls"), tab]));
const tapped = [];
let menu = { version: null, shapes: [], moves: [] };
let chosenTab = "shapes";
let answerId; // It is undefined until the first reply, whose answer was for somebody else.
let finger = null;
let unanswered = null;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showTab() {
  const shown = chosenTab === "shapes" && !byId("shapes").children.length ? "moves" : chosenTab;
  for (const [name, tab] of tabs) {
    tab.setAttribute("aria-selected", name === shown);
    byId(name).hidden = name !== shown;
  }
}

function chooseTab(name) {
  if (name !== chosenTab) endLesson();
  chosenTab = name;
  showTab();
  document.querySelector("main").scrollTop = 0;
}

function play(move, shape) {
  if (move) tapped.push(move);
  say({ title: deedOf(shape ?? { move }) || "No move yet", text: shape ? "Now draw it in the air." : "Asked for.", shape });
}

const moveButton = (move) => button(words(move), () => play(move));

function tile(shape) {
  const made = button(deedOf(shape) || "no move", () => play(shape.move, shape));
  made.prepend(picture(shape.points));
  made.dataset.label = shape.label;
  if (shape.taught || !shape.points.length) {
    made.append(Object.assign(document.createElement("small"), { textContent: words(shape.label) }));
  }
  return made;
}

function offer(offered) {
  menu = offered;
  const taught = menu.shapes.filter((shape) => shape.taught);
  const shipped = menu.shapes.filter((shape) => !shape.taught && deedOf(shape));
  const shown = [...taught, ...shipped];
  const shapeless = KEY_MOVES.filter((move) => shown.length && menu.moves.includes(move) && !shown.some((shape) => shape.move === move));
  byId("shapes").replaceChildren(...shapeless.map(moveButton), ...shown.map(tile));
  byId("moves").replaceChildren(...menu.moves.map(moveButton));
  offerLessons(menu);
  showTab();
}

function takeAnswer(answer) {
  const isNew = answer && answerId !== undefined && answer.id !== answerId;
  answerId = answer?.id ?? answerId ?? null;
  if (!isNew) return;
  clearTimeout(unanswered);
  sayAnswer(answer, menu.shapes.find((shape) => shape.label === answer.label));
}

function adviseOnNextStep() {
  if (!hasStarted()) advise("Draw in the air", "Each shape plays a move. Tap the blue button to start.");
  else if (motion.state === "silent") advise("Tap a move", "To draw in the air, use a phone, and allow its motion sensors.");
  else if (finger !== null) advise("Draw…", "Let go at the end of the shape.");
  else if (lessonKind() === "teaching") advise("Draw your shape", "Point the phone's top ahead. Draw it big.");
  else if (lessonKind() === "practice") advise("Draw this shape", "Point the phone's top ahead. Start at the green dot.");
  else advise("Draw in the air", "Point the phone's top ahead. Draw big, from the green dot.");
}

function modeOf(listening) {
  if (motion.state !== "on" || !listening) return "";
  if (!listening.spots || lessonKind()) return "Only what you draw with the button held counts.";
  if (listening.buttonOnlyFor) return `You used the button, so drawing without it is off for ${listening.buttonOnlyFor} s.`;
  return `Or skip the button: pause, draw, pause. One tap on the button turns that off for ${listening.habitSeconds} s.`;
}

// Nothing, once a shape that is drawn would be heard.
function stateOf(listening) {
  if (motion.state === "refused") return { state: "warning", text: "Motion was refused. Reopen the browser, and allow it." };
  if (motion.state === "silent") return { state: "warning", text: "No motion sensor here" };
  if (!listening || !menu.moves.length) return { state: "waiting", text: "Waiting for the game…" };
  if (motion.state === "off") return { state: "waiting", text: "Not started yet" };
  if (motion.state === "starting" || !listening.hears) return { state: "waiting", text: "Starting…" };
}

function receive({ player, menu: offered, listening, answer, lesson }) {
  byId("player").hidden = !player;
  setText(byId("player"), `Player ${player}`);
  if (offered) offer(offered);
  for (const name of ["practice", "teaching"]) tabs.get(name).disabled = !listening?.canLearn || motion.state === "silent";
  takeAnswer(answer);
  followLesson(lesson, listening);
  adviseOnNextStep();
  setText(hold, hasStarted() ? "Hold, draw, let go" : "Tap to start");
  setText(byId("mode"), modeOf(listening));
  return stateOf(listening);
}

function press(event) {
  if (!hasStarted() || finger !== null) return;
  finger = event.pointerId;
  setHeld(true);
  hold.classList.add("down");
  clearTimeout(unanswered);
  clearAnswer();
}

function release(event) {
  if (finger === null || (event.pointerId ?? finger) !== finger) return;
  finger = null;
  setHeld(false);
  hold.classList.remove("down");
  unanswered = setTimeout(() => sayMiss("Not heard", "Wait for the green Ready at the top."), ANSWER_MS);
}

for (const [name, tab] of tabs) tab.onclick = () => (clearAnswer(), chooseTab(name));
addEventListener("lessonend", () => chooseTab("shapes"));
hold.addEventListener("click", startMotion);
hold.addEventListener("pointerdown", press);
hold.addEventListener("contextmenu", (event) => event.preventDefault());
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, release);
addEventListener("click", stayAwake, { once: true });
showTab();
adviseOnNextStep();
talk(() => ({ ...takeMotion(), ...takeWishes(motion.state === "on"), moves: tapped.splice(0), menu: menu.version }), receive);
