// It runs in the page, after a line from page.py that defines `page`. A page that connects again is sent it again.
document.title = page.title;

if (!document.getElementById("ball-style")) {
  const style = document.createElement("style");
  style.id = "ball-style";
  style.textContent = page.css;
  document.head.append(style);
  reconnectWhenServerAnswers();
  addEventListener("pointerdown", letFingerClick, { capture: true });
  addEventListener("input", sendTextAtOnce, { capture: true });
}

// Of the messages in 50 ms viser sends only the last, so on a slow page Enter or a button would lose the last keys.
function sendTextAtOnce({ target }) {
  if (!target.matches(".mantine-TextInput-input")) return;
  const uuid = target.closest("div:has(> div > p > label)")?.querySelector("label").htmlFor;
  if (uuid) window.__viserMutable.sendMessage({ type: "GuiUpdateMessage", uuid, updates: { value: target.value } });
}

// A browser captures a finger for what it touches. viser takes that for a handle's grab, and reports no tap on the floor.
function letFingerClick({ target, pointerId }) {
  if (target instanceof HTMLCanvasElement) target.releasePointerCapture(pointerId);
}

// viser opens a new socket every second, and closes the last. After many failures Chromium holds each new socket back
// for longer than that, so none ever opens. Here viser's retries are passed on only once the server answers HTTP.
function reconnectWhenServerAnswers() {
  const ATTEMPT_MILLISECONDS = 6000; // viser gives a socket 5 s to open.
  const notice = document.createElement("div");
  notice.className = "ball-alerts";
  notice.innerHTML = '<div role="alert">The scene has stopped. This page comes back by itself when it runs again.</div>';

  const post = Worker.prototype.postMessage;
  let busyUntil = 0;

  async function retry(worker, message) {
    if (!notice.isConnected) {
      document.body.append(notice);
      worker.addEventListener("message", hideOnceConnected);
    }
    if (performance.now() < busyUntil) return;
    busyUntil = performance.now() + ATTEMPT_MILLISECONDS;
    try {
      await fetch(location.pathname, { cache: "no-store", signal: AbortSignal.timeout(ATTEMPT_MILLISECONDS) });
    } catch {
      busyUntil = 0;
      return;
    }
    if (notice.isConnected) post.call(worker, message);
  }

  function hideOnceConnected(event) {
    if (event.data.type !== "connected") return;
    notice.remove();
    busyUntil = 0;
  }

  Worker.prototype.postMessage = function (message, ...rest) {
    if (message?.type === "retry") retry(this, message);
    else post.call(this, message, ...rest);
  };
  // viser retries only in the window that has the focus, but a scene is started again from the terminal beside it.
  document.hasFocus = () => !document.hidden;
}
