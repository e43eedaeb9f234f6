// The phone's motion sensors, as rows for the node.

const MOST_WAITING = 120;
const NO_MOTION_MS = 2000;
// WebKit on iOS negates acceleration. An iPad calls itself a Mac, but has a touch screen.
const isApple = /iPhone|iPad|iPod/.test(navigator.userAgent) || (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
const sign = isApple ? -1 : 1;
const samples = [];
let gyroscope = false;
let held = false;
let pressUnsent = false; // A tap may fall between two samples.

// `state` is off, refused, starting, silent or on.
export const motion = { state: "off" };

function feel({ accelerationIncludingGravity: a, rotationRate: w, timeStamp }) {
  if (a?.x == null) return;
  motion.state = "on";
  gyroscope = w?.alpha != null;
  const rate = gyroscope ? [w.alpha, w.beta, w.gamma] : [0, 0, 0];
  samples.push([timeStamp, sign * a.x, sign * a.y, sign * a.z, ...rate, Number(held || pressUnsent)]);
  pressUnsent = false;
  if (samples.length > MOST_WAITING) samples.shift();
}

export const hasStarted = () => !["off", "refused"].includes(motion.state);

// iOS asks for permission only from within a tap.
export async function startMotion() {
  if (hasStarted()) return;
  const allowed = await (window.DeviceMotionEvent?.requestPermission?.().catch(() => "denied") ?? "granted");
  motion.state = allowed === "granted" ? "starting" : "refused";
  if (!hasStarted()) return;
  addEventListener("devicemotion", feel);
  setTimeout(() => motion.state === "starting" && (motion.state = "silent"), NO_MOTION_MS);
}

export function setHeld(down) {
  held = down;
  pressUnsent ||= down;
}

export const takeMotion = () => ({ samples: samples.splice(0), gyroscope });
