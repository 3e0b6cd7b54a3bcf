// Keeps the open drafts in the browser, each under its own key, so that two windows do not overwrite each other's.

import { desk } from "./desk.js";
import { Draft } from "./draft.js";
import { form, part, playground, say } from "./page.js";

const SAVE_MS = 300;
const { revises } = playground.dataset;
// Changes to a stored draft end with their tab, so that none outlasts the draft's deletion.
const PREFIX = revises ? `precedent.revision.${revises}.` : "precedent.draft.";
const ACTIVE = `${PREFIX}active`;
const store = () => (revises ? sessionStorage : localStorage);
const note = part(".keeping span");
const promise = note.textContent;
const unsaved = new Set();
const { lastSignOut } = window.precedent;
const signOutBefore = lastSignOut();
const isSignedOutSince = () => lastSignOut() !== signOutBefore;
let timer;

/** A browser that blocks storage throws, and so does a full one. */
function attempt(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

const keys = () => attempt(() => Object.keys(store()).filter((key) => key.startsWith(PREFIX)), []);

export function kept() {
  const read = (key) => attempt(() => [new Draft(JSON.parse(store().getItem(key)))], []);
  const drafts = keys().filter((key) => key !== ACTIVE).flatMap(read);
  const active = attempt(() => store().getItem(ACTIVE));
  return { drafts, active: drafts.find((draft) => draft.id === active) ?? drafts.at(-1) };
}

function write(draft) {
  if (draft.isBlank || !desk.drafts.includes(draft)) return attempt(() => store().removeItem(PREFIX + draft.id));
  store().setItem(PREFIX + draft.id, JSON.stringify(draft));
  if (draft === desk.active) store().setItem(ACTIVE, draft.id);
}

/** Whether every draft is now safe. */
export function save() {
  clearTimeout(timer);
  if (isSignedOutSince()) unsaved.clear();
  for (const draft of unsaved) attempt(() => (write(draft), unsaved.delete(draft)));
  note.textContent = unsaved.size ? say("unkept") : promise;
  note.classList.toggle("unkept", unsaved.size > 0);
  return !unsaved.size;
}

export function forgetAll() {
  for (const key of keys()) store().removeItem(key);
}

export function saveSoon(draft) {
  unsaved.add(draft);
  clearTimeout(timer);
  timer = setTimeout(save, SAVE_MS);
}

/** The drafts on this page are those of whoever signed out, in another tab or before Back was pressed. */
function leaveIfSignedOut() {
  // A sign-out changes several keys, and leaving again would cancel the page that is already loading.
  if (!isSignedOutSince() || !form.isConnected) return;
  if (revises) attempt(forgetAll);
  form.remove();
  location.replace(playground.dataset.downloadUrl);
}

/** `adopt(draft, fields)` takes in what another window made of a draft that is open here too. */
export function startKeeping(adopt) {
  let isSending = false;
  desk.on("open close switch edit", saveSoon);
  document.addEventListener("visibilitychange", save);
  addEventListener("pagehide", save);
  for (const name of ["pageshow", "storage"]) addEventListener(name, leaveIfSignedOut);
  // Else Back would put a cleared text into the box again.
  form.autocomplete = "off";
  addEventListener("submit", (event) => (isSending = !event.defaultPrevented));
  addEventListener("beforeunload", (event) => save() || isSending || event.preventDefault());
  addEventListener("storage", ({ key, newValue }) => {
    const draft = desk.drafts.find((one) => PREFIX + one.id === key);
    const theirs = draft && newValue && !unsaved.has(draft) && attempt(() => new Draft(JSON.parse(newValue)));
    if (!theirs) return;
    draft.counted = theirs.counted;
    adopt(draft, theirs.fields);
    unsaved.delete(draft);
  });
}
