// Swaps in the panels that the hub sends. The page is whole without it.
const badge = document.querySelector("[data-socket]");
const shown = new Map();
let socket = null;
let failures = 0;

function keysIn(panel) {
  return [...panel.querySelectorAll("[data-key]")];
}

function show(panel, html) {
  const known = new Set(keysIn(panel).map((item) => item.dataset.key));
  const focused = panel.contains(document.activeElement) && document.activeElement.href;
  panel.innerHTML = html;
  for (const item of keysIn(panel)) item.classList.toggle("fresh", !known.has(item.dataset.key));
  [...panel.querySelectorAll("a")]
    .find((link) => link.href === focused)
    ?.focus({ preventScroll: true });
}

function receive(event) {
  const panels = JSON.parse(event.data);
  // The board is no longer public.
  if (panels === null) return location.reload();
  failures = 0;
  badge.hidden = false;
  for (const panel of document.querySelectorAll("[data-panel]")) {
    const html = panels[panel.dataset.panel];
    if (html !== shown.get(panel)) show(panel, html);
    shown.set(panel, html);
  }
}

function connect() {
  if (socket || document.hidden) return;
  socket = new WebSocket(location.origin.replace("http", "ws") + badge.dataset.socket);
  socket.onmessage = receive;
  socket.onclose = () => {
    socket = null;
    badge.hidden = true;
    // Spread out, so that a restarted hub is not met by every page at once.
    setTimeout(connect, Math.min(60, 2 ** failures++) * (500 + 1000 * Math.random()));
  };
}

if (badge) {
  connect();
  document.addEventListener("visibilitychange", () =>
    document.hidden ? socket?.close() : connect(),
  );
}
