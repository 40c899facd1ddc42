// What the console adds to pages that work without it: copy buttons, live regions and waiting.

import { lastingSocket } from "../editor/socket.js";
import "./copy.js";

const FOLLOWING = "This page updates by itself";
const RETRY = 2000;

function replace(region, html) {
  const focused = region.contains(document.activeElement) && document.activeElement.href;
  region.innerHTML = html;
  const links = [...region.querySelectorAll("a")];
  links.find((link) => link.href === focused)?.focus({ preventScroll: true });
}

/** Fetches the page again once it is out of date, but never from under a choice being made. */
async function refresh(root, mark) {
  const shown = root.querySelector("[data-mark]");
  if (root.dataset.latest !== mark || shown.dataset.mark === mark) return;
  const inputs = [...shown.querySelectorAll("input")];
  const isInUse = () =>
    shown.querySelector(":popover-open") || inputs.some((i) => i.checked !== i.defaultChecked);
  const answer = isInUse() ? null : await fetch(location.pathname).catch(() => null);
  if (answer?.status === 404) location.reload();
  const page = answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page && !isInUse() && page.querySelector("[data-mark]");
  if (!fresh) setTimeout(() => refresh(root, mark), RETRY);
  else if (root.dataset.latest === mark) root.querySelector("[data-mark]").replaceWith(fresh);
}

/** A form that waits for another machine says so, and is not sent twice. */
function showWaiting(form) {
  const note = form.querySelector("[data-busy-note]");
  form.addEventListener("submit", (event) => {
    if (!note.hidden) event.preventDefault();
    note.hidden = false;
    note.scrollIntoView({ block: "nearest" });
  });
  addEventListener("pageshow", () => {
    note.hidden = true;
  });
}

function follow(root) {
  const status = root.querySelector("[data-connection]");
  const socket = lastingSocket(root.dataset.socket);
  socket.addEventListener("message", ({ data }) => {
    if (status.textContent !== FOLLOWING) status.textContent = FOLLOWING;
    const { mark, ...regions } = JSON.parse(data);
    if (mark !== undefined) {
      root.dataset.latest = mark;
      refresh(root, mark);
    }
    for (const [name, html] of Object.entries(regions)) {
      replace(root.querySelector(`[data-region="${name}"]`), html);
    }
  });
  socket.addEventListener("close", ({ code }) => {
    if (code === 4403) {
      // Signed out: the page itself leads to the sign-in form.
      location.reload();
      return;
    }
    status.textContent = "Not live: this page is reconnecting";
  });
}

document.querySelectorAll("[data-busy]").forEach(showWaiting);
document.querySelectorAll("[data-socket]").forEach(follow);
