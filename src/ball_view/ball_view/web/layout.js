// It runs in the page. On a narrow one, viser's panel is a sheet that floats over the 3D view and hides most of it.
// This puts the sheet below the view, which grows when the sheet is folded.
(() => {
  if (document.getElementById("ball-layout")) return; // A page that connects again is sent this again.
  const SHEET = '.mantine-Paper-root[style*="max-height: 60%"]'; // It has no name, so it is known by its own style.
  const style = document.createElement("style");
  style.id = "ball-layout";
  style.textContent = `
    div:has(> ${SHEET}) { flex-direction: column; }
    div:has(+ ${SHEET}) { height: 0 !important; }
    ${SHEET} { position: relative !important; flex: none; width: 100% !important; max-height: 45% !important; }
    ${SHEET} div[style*="width: 20em"] { width: 100vw !important; }
  `;
  document.head.append(style);
})();
