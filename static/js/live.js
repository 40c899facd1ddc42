// Swaps in the panels that the hub sends. The page is whole without it.
import { lastingSocket } from "../editor/socket.js";

const badge = document.querySelector("[data-socket]");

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
  badge.hidden = false;
  const [name, html] = frame;
  const panel = document.querySelector(`[data-panel="${name}"]`);
  if (panel) show(panel, html);
}

if (badge) {
  // Spread out, so that a restarted hub is not met by every page at once.
  const delay = 500 + 1000 * Math.random();
  const socket = lastingSocket(badge.dataset.socket, {
    minReconnectionDelay: delay,
    maxReconnectionDelay: 60 * delay,
    reconnectionDelayGrowFactor: 2,
    startClosed: document.hidden,
  });
  socket.onmessage = receive;
  socket.onclose = () => {
    badge.hidden = true;
  };
  document.addEventListener("visibilitychange", () =>
    document.hidden ? socket.close() : socket.reconnect(),
  );
}
