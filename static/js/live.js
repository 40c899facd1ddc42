// Swaps in the panels that the hub sends. The page is whole without it.
const badge = document.querySelector("[data-socket]");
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
  const frame = JSON.parse(event.data);
  // The board is no longer public.
  if (frame === null) return location.reload();
  failures = 0;
  badge.hidden = false;
  const [name, html] = frame;
  const panel = document.querySelector(`[data-panel="${name}"]`);
  if (panel) show(panel, html);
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
