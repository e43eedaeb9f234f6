// The way back to the node: a WebSocket where the browser allows one, and posts where it does not.
// One message is under way at a time, so that a slow network drops samples instead of piling them up.

const token = encodeURIComponent(location.hash.slice(1));
const page = crypto.randomUUID();
const PATIENCE_MS = 2500;
const CONNECTING = { state: "connecting", text: "Connecting…" };
const READY = { state: "ready", text: "Ready" };
const LOST = { state: "error", text: "No connection. Reconnecting…" };
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function openSocket() {
  return new Promise((resolve) => {
    const socket = new WebSocket(`wss://${location.host}/socket?token=${token}`);
    const timer = setTimeout(() => socket.close(), PATIENCE_MS);
    socket.onopen = () => (clearTimeout(timer), resolve(socket));
    socket.onclose = () => resolve(null);
  }).catch(() => null);
}

function bySocket(socket, text) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE_MS);
    socket.onmessage = (event) => (clearTimeout(timer), resolve(JSON.parse(event.data)));
    socket.onclose = reject;
    socket.send(text);
  });
}

async function byPost(body) {
  const response = await fetch(`/post?token=${token}`, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
  return response.status === 403 ? { error: "This link is out of date. Scan the code again." } : response.json();
}

// A state is connecting, waiting, ready, busy or error. The style sheet gives each its own colour and sign.
function showState({ state, text }) {
  const status = document.getElementById("status");
  if (status.textContent !== text) status.textContent = text; // A screen reader says every change aloud.
  status.dataset.state = state;
  document.body.dataset.link = state;
}

// For ever: sends what `collect` gives, and hands each reply to `receive`, which may give a state to show instead of READY.
// A reply with an `error` is only shown. With `busy` too, it means that another device has the scene.
export async function talk(collect, receive) {
  showState(CONNECTING);
  for (;;) {
    const socket = await openSocket();
    try {
      for (;;) {
        const text = JSON.stringify({ page, ...collect() });
        const [reply] = await Promise.all([socket ? bySocket(socket, text) : byPost(text), pause(socket ? 15 : 30)]);
        document.getElementById("status").dataset.way = socket ? "socket" : "posts";
        if (reply.error) {
          showState({ state: reply.busy ? "busy" : "error", text: reply.error });
          await pause(1000);
        } else {
          showState(receive(reply) ?? READY);
        }
      }
    } catch {
      socket?.close();
      showState(LOST);
      await pause(700);
    }
  }
}

// The browser lets go of the lock whenever the page is hidden.
export function stayAwake() {
  const lock = () => document.visibilityState === "visible" && navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", lock);
  lock();
}

addEventListener("hashchange", () => location.reload());
