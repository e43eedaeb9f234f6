// The practice, which fits the shapes to this person, and the teaching of a new one.

import { clearAnswer, deedOf, say, sayMiss, sentence, words } from "./answers.js";
import { startMotion } from "./motion.js";
import { picture } from "./pictures.js";

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ -]*$/u;
const LONGEST_MADE_NAME = 36; // It leaves room for a number within a name's 40 characters.
const byId = (id) => document.getElementById(id);
let shapes = [];
let lesson = null; // { id, label, move }: it is sent for as long as it is wanted. A practice has no move.
let drill = null; // { shapes, index, learnt }
const unwanted = [];

// These two outlast a reload, but not the tab. Only what this person taught can be forgotten from the page.
let person = sessionStorage.person ?? crypto.randomUUID();
let own = JSON.parse(sessionStorage.own ?? "[]");

export const button = (text, onclick) => Object.assign(document.createElement("button"), { textContent: text, onclick });
export const lessonKind = () => (drill ? "practice" : lesson ? "teaching" : null);

function render() {
  Object.assign(sessionStorage, { person, own: JSON.stringify(own) });
  byId("practice-menu").hidden = Boolean(drill);
  byId("drill").hidden = !drill;
  byId("teaching-menu").hidden = lessonKind() === "teaching";
  byId("lesson").hidden = lessonKind() !== "teaching";
  const kept = own.filter((label) => shapes.some((shape) => shape.label === label));
  byId("own").replaceChildren(...kept.map((label) => button(`Forget “${label}”`, () => forget(label))));
}

function begin(label, move) {
  startMotion();
  lesson = { id: crypto.randomUUID(), label, move };
  render();
}

export function endLesson() {
  lesson = null;
  drill = null;
  render();
}

function practiseNext() {
  drill.index += 1;
  const shape = drill.shapes[drill.index];
  if (!shape) return endPractice();
  byId("drill-count").textContent = `Shape ${drill.index + 1} of ${drill.shapes.length}`;
  byId("drill-picture").replaceChildren(picture(shape.points, { running: true }) || words(shape.label));
  begin(shape.label, "");
}

function endPractice() {
  const { learnt } = drill;
  endLesson();
  if (learnt) say({ title: "Practice done", text: "The game now knows your way. Play!", mood: "hit" });
  dispatchEvent(new Event("lessonend"));
}

function freeName(move) {
  const stem = `my ${words(move).replace(/[^\p{L}\p{N} -]/gu, " ")}`.slice(0, LONGEST_MADE_NAME);
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem} ${number}`;
  return name;
}

const isTaken = (name) => shapes.some((shape) => words(shape.label) === words(name));

function teach(move) {
  const name = byId("name").value.trim() || freeName(move);
  if (!NAME.test(name)) return sayMiss("Choose another name", "Use only letters, digits and spaces.");
  if (isTaken(name)) return sayMiss("That name is taken", "Choose another one.");
  byId("lesson-title").textContent = `Your shape for ${words(move)}`;
  clearAnswer();
  begin(name, move);
}

function forget(label) {
  startMotion();
  unwanted.push(label);
  own = own.filter((other) => other !== label);
  say({ title: "Forgotten", text: label });
  render();
}

function startAfresh() {
  startMotion();
  person = crypto.randomUUID();
  own = [];
  endLesson();
  dispatchEvent(new Event("lessonend"));
  say({ title: "Hello, new player", text: "The last player's practice is forgotten." });
}

export function offerLessons(menu) {
  shapes = menu.shapes;
  byId("teachable").replaceChildren(...menu.moves.map((move) => button(words(move), () => teach(move))));
  render();
}

function sayLearnt(lookalike) {
  if (!deedOf(lookalike)) return say({ title: "Learnt", text: `Draw it again for ${words(lesson.move)}.`, mood: "hit" });
  sayMiss("Learnt, but…", `It is like the shape for ${deedOf(lookalike)}. You can forget it under Teach.`, lookalike);
}

export function followLesson(progress, listening) {
  byId("practised").textContent = listening?.practised
    ? `Shapes practised: ${listening.practised}. They last until “New player” is tapped.`
    : "It lasts until “New player” is tapped.";
  if (!lesson || progress?.id !== lesson.id || progress.status === "waiting") return;
  if (progress.status === "refused") {
    endLesson();
    sayMiss("Not learnt", sentence(progress.message));
  } else if (drill) {
    drill.learnt += 1;
    say({ title: "Got it", text: "Now the next one.", mood: "hit" });
    practiseNext();
  } else {
    own.push(lesson.label);
    sayLearnt(shapes.find((shape) => shape.label === progress.message));
    byId("name").value = "";
    endLesson();
    dispatchEvent(new Event("lessonend"));
  }
}

// A page that is out of sight has no teacher.
export const takeWishes = (isHeard) => ({ person, lesson: document.hidden ? null : lesson, forget: isHeard ? unwanted.splice(0) : [] });

byId("practise").onclick = () => {
  person = crypto.randomUUID(); // Whoever practised before may have been somebody else.
  drill = { shapes: shapes.filter(deedOf), index: -1, learnt: 0 };
  clearAnswer();
  practiseNext();
};
byId("skip").onclick = practiseNext;
byId("stop").onclick = endPractice;
byId("cancel").onclick = endLesson;
byId("afresh").onclick = startAfresh;
render();
