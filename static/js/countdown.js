// <count-down until="ISO date"> ticks. Without this script it holds the hub's rounder figure.

function inWords(seconds) {
  const days = Math.floor(seconds / 86400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days ? `${days} ${days === 1 ? "day" : "days"} ${clock}` : clock;
}

// How far the hub's clock is ahead of this device's. A time in the page would not do, since a
// browser may show a page that it stored hours ago.
async function measureSkew() {
  const answer = await fetch(`${import.meta.url}?uncached=${Math.random()}`, { method: "HEAD" });
  const measured = Date.parse(answer.headers.get("Date")) - Date.now();
  // The header has whole seconds and takes time to arrive, so a clock this near is the better one.
  return Math.abs(measured) > 3000 ? measured + 500 : 0;
}

let skew;

// An element of its own, so that one which arrives in a live update starts by itself.
customElements.define(
  "count-down",
  class extends HTMLElement {
    async connectedCallback() {
      this.role = "timer";
      skew ??= measureSkew().catch(() => 0);
      this.until = Date.parse(this.getAttribute("until")) - (await skew);
      if (this.isConnected) this.tick();
    }

    tick(wasRunning = false) {
      const left = this.until - Date.now();
      this.textContent = inWords(Math.max(0, Math.ceil(left / 1000)));
      if (left > 0) {
        this.timer = setTimeout(() => this.tick(true), left % 1000 || 1000);
      } else if (wasRunning && !document.querySelector("[data-socket]")) {
        // This page gets no live updates. The delay spreads its readers out.
        this.timer = setTimeout(() => location.reload(), 2000 + 3000 * Math.random());
      }
    }

    disconnectedCallback() {
      clearTimeout(this.timer);
    }
  },
);
