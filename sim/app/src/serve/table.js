// @ts-check
/// <reference lib="dom" />
// The server makes every table. This fetches them, shows them at a pace that can be followed, and sends moves.

/** @typedef {{html: string, say: string[], pause: number}} Frame */
/** @typedef {{seen: Record<string, string>, frames: Frame[]}} Update */

const LOGGED_LINES = 60;
const RETRY_MS = 1000;
const CONTROLS = "button:enabled:not([data-why]), input[type=checkbox]";

/** For how long a new decision takes no tap. The second tap of a double tap comes sooner than this. */
const SETTLING_MS = 500;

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

/**
 * Keeps a form from taking a tap or a key that was not meant for what it now shows.
 */
class Guard {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.timer = undefined;
    // A finger that is still tapping has not stopped to look.
    document.addEventListener("pointerdown", () => this.isUp() && this.raise());
    form.addEventListener("keydown", (event) => {
      if (["Enter", " "].includes(event.key) && (event.repeat || this.isUp())) event.preventDefault();
    });
    form.addEventListener("click", (event) => {
      if (!this.isUp()) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }, { capture: true });
  }

  isUp() {
    return this.form.classList.contains("settling");
  }

  raise() {
    this.form.classList.add("settling");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.form.classList.remove("settling"), SETTLING_MS);
  }
}

class Table {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.pace = /** @type {HTMLSelectElement} */ (part("pace"));
    /** When the frame that is showing may give way. */
    this.until = 0;
    this.usesKeys = false;
    this.guard = new Guard(form);
    this.html = "";
    try {
      this.pace.value = localStorage.getItem("pace") ?? this.pace.value;
      this.pace.addEventListener("change", () => localStorage.setItem("pace", this.pace.value));
    } catch {
      // A browser that blocks storage only forgets the pace.
    }
    document.addEventListener("keydown", () => this.usesKeys = true);
    document.addEventListener("pointerdown", () => this.usesKeys = false);
    // What came while the page was out of sight has not been seen yet.
    document.addEventListener("visibilitychange", () => this.guard.raise());
    form.addEventListener("submit", (event) => this.send(event));
    form.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement && "hint" in target.dataset) this.hint();
    });
  }

  async follow() {
    /** @type {Record<string, string>} */
    let seen = {};
    for (;;) {
      try {
        const response = await fetch(`updates?${new URLSearchParams(seen)}`);
        if (response.status === 404) {
          this.form.replaceChildren();
          return this.complain(await reason(response));
        }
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

  /** Names the decision that the table shows, if it shows one. */
  decision() {
    return this.form.querySelector("[name=version]")?.getAttribute("value");
  }

  /**
   * Shows a new table. While others choose at the same time, it keeps the cards that are ticked, and the focus.
   * Returns whether the table has a new decision, or none.
   * @param {string} html
   */
  replace(html) {
    const controls = () => [...this.form.querySelectorAll(CONTROLS)];
    const [decision, before, focused] = [this.decision(), controls(), document.activeElement];
    this.form.innerHTML = this.html = html;
    const isNew = !decision || decision !== this.decision();
    controls().slice(0, isNew ? 0 : undefined).forEach((control, place) => {
      const old = before[place];
      if (control instanceof HTMLInputElement && old instanceof HTMLInputElement) control.checked = old.checked;
      if (control instanceof HTMLElement && old === focused) control.focus();
    });
    countChoices(this.form);
    return isNew;
  }

  /** @param {Frame} frame */
  async show(frame) {
    this.complain("");
    if (frame.html === this.html && !frame.say.length) return;
    const wait = this.until - performance.now();
    if (wait > 0 && !document.hidden) await sleep(wait);
    this.until = performance.now() + frame.pause * Number(this.pace.value);
    const isNew = this.replace(frame.html);

    const log = part("log");
    for (const line of frame.say) log.prepend(Object.assign(document.createElement("li"), { textContent: line }));
    [...log.children].slice(LOGGED_LINES).forEach((line) => line.remove());
    if (!isNew) return;

    this.guard.raise();
    part("hint").replaceChildren();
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
    const fields = [...new FormData(this.form)].map(([name, value]) => [name, String(value)]);
    // FormData adds the button that was pressed only from Safari 16.4 on.
    const button = event.submitter;
    if (button instanceof HTMLButtonElement && button.name) fields.push([button.name, button.value]);
    this.guard.raise();
    this.until = 0;
    try {
      const response = await fetch("moves", { method: "POST", body: new URLSearchParams(fields) });
      // A second tap is refused as stale, and needs no word.
      if (!response.ok && response.status !== 409) this.complain(await reason(response));
    } catch {
      this.complain("The move was not sent. Try it again.");
    }
  }

  async hint() {
    const [hint, decision] = [part("hint"), this.decision()];
    hint.textContent = "Thinking…";
    try {
      const response = await fetch("hint", { method: "POST" });
      const answer = response.ok ? await response.text() : await reason(response);
      // The table has moved on.
      if (decision !== this.decision()) return;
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
 * Sends the form for a new table without leaving its page, so that a refusal loses nothing, not even a chosen file.
 * @param {SubmitEvent} event
 */
async function openTable(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const [problem, button] = [part("problem"), /** @type {HTMLButtonElement} */ (form.querySelector("button.primary"))];
  problem.textContent = "";
  button.disabled = true;
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    if (response.ok) location.assign(response.url);
    else problem.textContent = await reason(response);
  } catch {
    problem.textContent = "The form was not sent. The server may have stopped, or the deck's file may be too large " +
      "or have changed since you chose it.";
  }
  button.disabled = false;
  problem.scrollIntoView({ block: "nearest" });
}

/**
 * A tap on a card that is not allowed says why.
 * @param {MouseEvent} event
 */
function explain({ target }) {
  const why = target instanceof Element && target.closest("[data-why]")?.getAttribute("data-why");
  if (!why) return;
  for (const place of document.querySelectorAll(".guide, #spoken")) place.textContent = why;
  document.querySelector(".guide")?.classList.add("why");
}

/**
 * The cards to pass on can be sent once there is the right number of them.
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
document.addEventListener("click", explain);
document.getElementById("new-table")?.addEventListener("submit", openTable);
document.addEventListener("change", () => countChoices(document));
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
countChoices(document);

const form = document.querySelector("#table, #retry");
if (form instanceof HTMLFormElement) form.id === "table" ? new Table(form).follow() : new Guard(form).raise();
