// The way back to the node: a WebSocket where the browser allows one, and posts where it does not.
// One message is under way at a time, so that a slow network drops samples instead of piling them up.

const token = encodeURIComponent(location.hash.slice(1));
const page = crypto.randomUUID();
const PATIENCE_MS = 2500;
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
  return response.status === 403 ? { error: "Wrong token. Scan the code again." } : response.json();
}

// For ever: sends what `collect` gives, and hands each reply to `receive`.
export async function talk(collect, receive) {
  const status = document.getElementById("status");
  for (;;) {
    const socket = await openSocket();
    try {
      for (;;) {
        const text = JSON.stringify({ page, ...collect() });
        const [reply] = await Promise.all([socket ? bySocket(socket, text) : byPost(text), pause(socket ? 15 : 30)]);
        status.textContent = reply.error ?? "Connected";
        status.dataset.way = socket ? "socket" : "posts";
        if (reply.error) await pause(1000);
        else receive(reply);
      }
    } catch {
      socket?.close();
      status.textContent = "Reconnecting…";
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
