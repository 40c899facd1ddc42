// What the console adds to pages that work without it: copy buttons and live regions.

const RETRY = 2000;

function offerCopy(button) {
  const source = document.getElementById(button.dataset.copy);
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard.
      button.textContent = "Press Ctrl+C";
    }
  });
}

function replace(region, html) {
  const focused = region.contains(document.activeElement) && document.activeElement.href;
  region.innerHTML = html;
  const links = [...region.querySelectorAll("a")];
  links.find((link) => link.href === focused)?.focus({ preventScroll: true });
}

function follow(root) {
  const status = root.querySelector("[data-connection]");
  const socket = new WebSocket(location.origin.replace("http", "ws") + root.dataset.socket);
  socket.addEventListener("message", ({ data }) => {
    if (!status.classList.contains("good")) {
      status.className = "state good";
      status.textContent = "Updating live";
    }
    for (const [name, html] of Object.entries(JSON.parse(data))) {
      replace(root.querySelector(`[data-region="${name}"]`), html);
    }
  });
  socket.addEventListener("close", ({ code }) => {
    if (code === 4403) {
      // Signed out: the page itself leads to the sign-in form.
      location.reload();
      return;
    }
    status.className = "state warn";
    status.textContent = "Not live: reconnecting";
    setTimeout(() => follow(root), RETRY);
  });
}

document.querySelectorAll("[data-copy]").forEach(offerCopy);
document.querySelectorAll("[data-socket]").forEach(follow);
