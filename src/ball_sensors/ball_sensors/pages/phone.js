import { stayAwake, talk } from "./link.js";

const MOST_WAITING = 120;
// WebKit on iOS negates acceleration. An iPad calls itself a Mac, but has a touch screen.
const isApple = /iPhone|iPad|iPod/.test(navigator.userAgent) || (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
const sign = isApple ? -1 : 1;
const [hold, label, detail, whose, buttons] = ["hold", "label", "detail", "player", "moves"].map((id) => document.getElementById(id));
let samples = [];
let tapped = [];
let gyroscope = false;
let held = false;
let felt = false;
let shown = null;

function feel({ accelerationIncludingGravity: a, rotationRate: w, timeStamp }) {
  if (a?.x == null) return;
  felt = true;
  gyroscope = w?.alpha != null;
  const rate = gyroscope ? [w.alpha, w.beta, w.gamma] : [0, 0, 0];
  samples.push([timeStamp, sign * a.x, sign * a.y, sign * a.z, ...rate, Number(held)]);
  if (samples.length > MOST_WAITING) samples.shift();
}

// iOS asks for permission only from within a tap.
async function start() {
  const allowed = await (window.DeviceMotionEvent?.requestPermission?.().catch(() => "denied") ?? "granted");
  if (allowed !== "granted") {
    detail.textContent = "Motion access was refused. Close the browser, open the page again, and allow it.";
    return;
  }
  hold.removeEventListener("click", start);
  addEventListener("devicemotion", feel);
  stayAwake();
  hold.textContent = "Hold, draw, let go";
  detail.textContent = "Point the top of the phone ahead.";
  setTimeout(() => felt || (detail.textContent = "This device gives no motion. Allow motion sensors for this site."), 2000);
}

function press(down) {
  held = down;
  hold.classList.toggle("down", down);
}

function offer(moves) {
  if ([...buttons.children].map((button) => button.textContent).join() === moves.join()) return;
  const button = (move) => Object.assign(document.createElement("button"), { textContent: move, onclick: () => tapped.push(move) });
  buttons.replaceChildren(...moves.map(button));
}

function show({ label: name, power, count, player, moves }) {
  whose.hidden = !player;
  whose.textContent = `Player ${player}`;
  offer(moves);
  if (shown !== null && count !== shown) {
    label.textContent = name.replaceAll("_", " ");
    detail.textContent = `power ${power.toFixed(1)}`;
    label.animate([{ opacity: 0.2 }, { opacity: 1 }], 300);
    navigator.vibrate?.(30);
  }
  shown = count;
}

hold.addEventListener("click", start);
hold.addEventListener("pointerdown", () => press(true));
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => press(false));
hold.addEventListener("contextmenu", (event) => event.preventDefault());
talk(() => ({ samples: samples.splice(0), gyroscope, moves: tapped.splice(0) }), show);
