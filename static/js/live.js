// Swaps in the panels that the hub sends. The page is whole without it.
import { lastingSocket } from "../editor/socket.js";

// A shorter break, such as a restart of the hub, is not worth a reader's attention.
const PATIENCE_MS = 5000;

const badge = document.querySelector("[data-socket]");
const notice = Object.assign(document.createElement("div"), {
  className: "not-updating",
  role: "status",
});
let noticeTimer;

function startWaiting() {
  // Each failed attempt closes the socket again, and must not put the notice off.
  noticeTimer ??= setTimeout(() => {
    notice.textContent = "This page is not updating. Reconnecting…";
  }, PATIENCE_MS);
}

function stopWaiting() {
  clearTimeout(noticeTimer);
  noticeTimer = undefined;
  notice.textContent = "";
}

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
  document.body.append(notice);
  if (!document.hidden) startWaiting();
  socket.onopen = stopWaiting;
  socket.onmessage = receive;
  socket.onclose = () => {
    badge.hidden = true;
    if (!document.hidden) startWaiting();
  };
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      stopWaiting();
      socket.close();
    } else {
      startWaiting();
      socket.reconnect();
    }
  });
}
