// What a competition's form adds in a browser: quicker choosing, more prizes, and advice.

const form = document.querySelector(".terms-form");
const groups = [...document.querySelectorAll(".picks > div > div")];
const MANY = 12;

function offerWholePage(group) {
  const boxes = [...group.querySelectorAll("input:enabled")];
  if (boxes.length < 2) return;
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "link",
    textContent: "All or none",
  });
  button.addEventListener("click", () => {
    const shown = boxes.filter((box) => !box.closest("[hidden]"));
    const checked = !shown.every((box) => box.checked);
    for (const box of shown) box.checked = checked;
    boxes[0].dispatchEvent(new Event("change", { bubbles: true }));
  });
  group.firstElementChild.after(button);
}

function offerFilter(filter) {
  filter.hidden = form.querySelectorAll(".picks input").length <= MANY;
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  filter.addEventListener("input", () => {
    const holds = (node) => node.textContent.toLowerCase().includes(filter.value.toLowerCase());
    for (const group of groups) {
      const heading = group.firstElementChild;
      const options = [...group.querySelectorAll(":scope > div")];
      for (const option of options) option.hidden = !holds(heading) && !holds(option);
      group.hidden = options.every((option) => option.hidden);
    }
  });
}

function offerMorePrizes(button) {
  const rows = form.querySelector("#prizes");
  const total = form.elements["prizes-TOTAL_FORMS"];
  const isFull = () => rows.children.length >= Number(form.elements["prizes-MAX_NUM_FORMS"].value);
  button.hidden = isFull();
  button.addEventListener("click", () => {
    const blank = form.querySelector("#blank-prize").innerHTML;
    rows.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", rows.children.length));
    total.value = rows.children.length;
    button.hidden = isFull();
    rows.lastElementChild.querySelector("input").focus();
  });
}

function followChoices() {
  const bearing = ["entries", "ranking", "repeat", "excluded_players", "excluded_servers"];
  let latest;
  form.addEventListener("change", async ({ target }) => {
    if (!bearing.includes(target.name)) return;
    const body = new FormData(form);
    latest = body;
    // If this fails, saving still says what is refused.
    const html = await fetch(form.dataset.advice, { method: "POST", body, redirect: "error" })
      .then((answer) => (answer.ok ? answer.text() : ""))
      .catch(() => "");
    if (latest === body) form.querySelector("#advice").innerHTML = html;
  });
}

if (form) {
  groups.forEach(offerWholePage);
  form.querySelectorAll("[data-filter]").forEach(offerFilter);
  form.querySelectorAll("[data-add-prize]").forEach(offerMorePrizes);
  if (form.dataset.advice) followChoices();
  form.querySelector(".errorlist")?.scrollIntoView({ block: "center" });
}
