// The lessons that came from a file, a link or the editor, and the editor's drafts.
import { notices, notify } from "../../ui/notices.js";
import { digest } from "../saved/digest.js";
import { shelfFormat } from "./formats.js";
import { outlineOf } from "./outline.js";
import { keepWork, stored } from "./stored.js";

/** @import { Draft, Shelf } from "./formats.js" */
/** @import { Whole } from "./library.js" */

/** @type {Shelf} */
const empty = { drafts: [], lessons: [] };

/** The text of a lesson as it was given, with all its variants. @param {Whole} lesson */
export const fileOf = ({ file, source }) => file ?? source;

/** @param {string} text @returns {Draft} one that is not saved yet */
export const newDraft = (text) => ({
  id: crypto.getRandomValues(new BigUint64Array(1))[0].toString(36),
  text,
  edited: Date.now(),
});

/** @param {Shelf} ours @param {Shelf} theirs @returns {Shelf} */
function merge(ours, theirs) {
  const otherDrafts = theirs.drafts
    .filter(({ text }) => !ours.drafts.some((draft) => draft.text === text))
    .map((other) => (ours.drafts.some(({ id }) => id === other.id) ? { ...other, id: newDraft("").id } : other));
  const otherLessons = theirs.lessons.filter(({ key }) => !ours.lessons.some((lesson) => lesson.key === key));
  return { drafts: [...otherDrafts, ...ours.drafts], lessons: [...otherLessons, ...ours.lessons] };
}

const advice = "Your drafts and added lessons are not being saved. Download your drafts before you close this tab.";

export const shelf = stored({ format: shelfFormat, empty, merge, advice });

/** Saves an edit. If another tab has changed the draft meanwhile, the edit becomes a draft of its own.
 * @param {Draft} draft as this tab last had it @param {string} text @returns {Draft} */
export function saveDraft(draft, text) {
  let saved = { ...draft, text, edited: Date.now() };
  shelf.update((before) => {
    if (before.drafts.some((other) => other.id === draft.id && other.text !== draft.text)) saved = newDraft(text);
    return { ...before, drafts: [...before.drafts.filter(({ id }) => id !== saved.id), saved] };
  });
  keepWork();
  return saved;
}

/** The draft that has this text, which is added if there is none. @param {string} text */
export const draftWith = (text) =>
  saveDraft(shelf.value.drafts.find((draft) => draft.text === text) ?? newDraft(text), text);

/** @param {Whole} lesson @param {string} suffix tells it from others of its id @returns {string} its address */
export function shelve(lesson, suffix) {
  const key = `${lesson.id}.${suffix}`;
  const entry = { key, source: fileOf(lesson), outline: outlineOf(lesson) };
  shelf.update((before) => merge({ ...empty, lessons: [entry] }, before));
  return key;
}

/** Each text gets an address of its own, so that no edition replaces another. @param {Whole} lesson */
export const shelveEdition = async (lesson) => shelve(lesson, (await digest(new Blob([fileOf(lesson)]))).slice(0, 6));

/** An outline that an earlier release made may lack fields. @param {Whole} lesson */
export const renewOutline = (lesson) =>
  shelf.update((before) => ({
    ...before,
    lessons: before.lessons.map((old) =>
      old.source === fileOf(lesson) ? { ...old, outline: outlineOf(lesson) } : old,
    ),
  }));

/** What the notice on screen would put back. It adds up, because the second click of a double-click removes more. */
let removed = empty;
const removalText = "Removed from this browser.";

/** @param {{key?: string, id?: string}} which a lesson's key, or a draft's id */
export function unshelve({ key, id }) {
  if (!notices.peek().some(({ text }) => text === removalText)) removed = empty;
  shelf.update(({ drafts, lessons }) => {
    const gone = { drafts: drafts.filter((one) => one.id === id), lessons: lessons.filter((one) => one.key === key) };
    removed = merge(gone, removed);
    return { drafts: drafts.filter((one) => one.id !== id), lessons: lessons.filter((one) => one.key !== key) };
  });
  notify({ text: removalText, action: { label: "Put back", run: () => shelf.update((now) => merge(now, removed)) } });
}
