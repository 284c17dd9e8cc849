// @ts-check
/// <reference lib="dom" />
// The server makes every table. This fetches them, shows them at a pace that can be followed, and sends moves.

/** @typedef {{html: string, say: string[], pause: number}} Frame */
/** @typedef {{seen: Record<string, string>, frames: Frame[]}} Update */

const LOGGED_LINES = 60;
const RETRY_MS = 1000;
const CONTROLS = "button:enabled, input[type=checkbox]";

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * The reason in a refusal's page.
 * @param {Response} response
 */
async function reason(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return (page.querySelector(".error") ?? page.body).textContent ?? "";
}

class Table {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.pace = /** @type {HTMLSelectElement} */ (part("pace"));
    /** When the frame that is showing may give way. */
    this.until = 0;
    this.usesKeys = false;
    this.pace.value = localStorage.getItem("pace") ?? this.pace.value;
    this.pace.addEventListener("change", () => localStorage.setItem("pace", this.pace.value));
    document.addEventListener("keydown", () => this.usesKeys = true);
    document.addEventListener("pointerdown", () => this.usesKeys = false);
    form.addEventListener("submit", (event) => this.send(event));
    form.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement && "hint" in target.dataset) this.hint(target);
    });
  }

  async follow() {
    /** @type {Record<string, string>} */
    let seen = {};
    for (;;) {
      try {
        const response = await fetch(`updates?${new URLSearchParams(seen)}`);
        if (response.status === 404) return this.complain(await reason(response));
        /** @type {Update | null} */
        const update = await response.json();
        if (update === null) continue;
        if (update.seen.deal !== seen.deal) part("log").replaceChildren();
        for (const frame of update.frames) await this.show(frame);
        seen = update.seen;
      } catch {
        this.complain("The connection is lost. Your moves are saved; trying again.");
        // With no version, the answer comes at once.
        delete seen.version;
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {Frame} frame */
  async show(frame) {
    const wait = this.until - performance.now();
    if (wait > 0 && !document.hidden) await sleep(wait);
    this.until = performance.now() + frame.pause * Number(this.pace.value);
    this.form.innerHTML = frame.html;
    this.complain("");
    part("hint").replaceChildren();
    countChoices(this.form);

    const log = part("log");
    for (const line of frame.say) log.prepend(Object.assign(document.createElement("li"), { textContent: line }));
    [...log.children].slice(LOGGED_LINES).forEach((line) => line.remove());
    const urgent = this.form.querySelector(".urgent")?.textContent;
    part("spoken").textContent = [...frame.say.slice(-8), urgent ?? ""].join(" ");

    const first = this.form.querySelector(CONTROLS);
    if (!urgent || !(first instanceof HTMLElement)) return;
    if (this.usesKeys && document.activeElement === document.body) first.focus();
    else first.scrollIntoView({ block: "nearest" });
  }

  /** @param {SubmitEvent} event */
  async send(event) {
    event.preventDefault();
    const fields = [...new FormData(this.form, event.submitter)].map(([name, value]) => [name, String(value)]);
    this.until = 0;
    try {
      const response = await fetch("moves", { method: "POST", body: new URLSearchParams(fields) });
      // A second tap is refused as stale, and needs no word.
      if (!response.ok && response.status !== 409) this.complain(await reason(response));
    } catch {
      this.complain("The move was not sent. Try it again.");
    }
  }

  /** @param {HTMLButtonElement} button */
  async hint(button) {
    const hint = part("hint");
    hint.textContent = "Thinking…";
    try {
      const response = await fetch("hint", { method: "POST" });
      const answer = response.ok ? await response.text() : await reason(response);
      // The table has moved on.
      if (!button.isConnected) return;
      hint[response.ok ? "innerHTML" : "textContent"] = answer;
      hint.scrollIntoView({ block: "nearest" });
    } catch {
      hint.textContent = "The hint did not come. Try it again.";
    }
  }

  /** @param {string} message */
  complain(message) {
    if (part("problem").textContent !== message) part("problem").textContent = message;
  }
}

/**
 * A slough can be sent once it has the right number of cards.
 * @param {ParentNode} within
 */
function countChoices(within) {
  const button = within.querySelector("[data-needs]");
  if (!(button instanceof HTMLButtonElement)) return;
  button.disabled = within.querySelectorAll("input:checked").length !== Number(button.dataset.needs);
}

/**
 * The arrow keys go through the moves, or through a game that is being replayed.
 * @param {KeyboardEvent} event
 */
function useArrows(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const focused = document.activeElement;
  if (!step || event.altKey || focused?.matches("select, textarea, .scroll, input:not([type=checkbox])")) return;
  const shortcut = document.querySelector(`[data-key=${event.key}]`);
  if (shortcut instanceof HTMLElement) return shortcut.click();
  const controls = [...document.querySelector(".board")?.querySelectorAll(CONTROLS) ?? []];
  const next = controls.at((controls.findIndex((control) => control === focused) + step) % controls.length);
  if (next instanceof HTMLElement) next.focus();
}

document.addEventListener("keydown", useArrows);
document.addEventListener("change", () => countChoices(document));
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
countChoices(document);

const form = document.getElementById("table");
if (form instanceof HTMLFormElement) new Table(form).follow();
