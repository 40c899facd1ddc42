// <count-down until="ISO date"> ticks. Without this script it holds the hub's rounder figure.

function inWords(seconds) {
  const days = Math.floor(seconds / 86400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days ? `${days} ${days === 1 ? "day" : "days"} ${clock}` : clock;
}

// An element of its own, so that one which arrives in a live update starts by itself.
customElements.define(
  "count-down",
  class extends HTMLElement {
    connectedCallback() {
      this.role = "timer";
      this.tick();
    }

    tick(wasRunning = false) {
      const left = Date.parse(this.getAttribute("until")) - Date.now();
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
