// <count-down until="ISO date"> ticks. Without this script it holds the hub's rounder figure.

function timeLeft(until) {
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - Date.now()) / 1000));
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
      this.textContent = timeLeft(this.getAttribute("until"));
      this.timer = setTimeout(() => this.connectedCallback(), 1000 - (Date.now() % 1000));
    }

    disconnectedCallback() {
      clearTimeout(this.timer);
    }
  },
);
