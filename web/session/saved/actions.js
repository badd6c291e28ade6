// Opens scenarios and saved work in the sandbox.

import { engine } from "../../engine/client.js";
import { complain, notify } from "../../ui/notices.js";
import { putBack } from "../draft.js";
import { openSession, replaceSession } from "../session.js";
import { emptyTimeline } from "../timeline.js";
import { reportDamage, saveFailure } from "./autosave.js";
import { load, newWork, setDeleted } from "./store.js";

/** @import { Contents } from "../session.js" */

/** Puts something in the sandbox, whose own work stays saved. @param {Contents} contents @param {string} news */
async function openInSandbox(contents, news) {
  openSession("sandbox");
  location.hash = "#/sandbox";
  const old = await replaceSession(contents);
  if (!old.work || old.work.id === contents.work?.id) return;
  const fate = saveFailure.value ? "could not be saved" : "is under Share, in Saved work";
  notify({
    text: `${news} What the sandbox held before ${fate}.`,
    action: { label: "Go back to it", run: () => openInSandbox(old, "Your earlier work is open again.") },
  });
}

/** @param {File} file */
export async function openScenarioFile(file) {
  try {
    await openInSandbox(
      { ...(await engine.call({ op: "unpack", source: file })), work: newWork() },
      `Opened ${file.name}.`,
    );
  } catch (error) {
    complain(error);
  }
}

/** @param {string} id */
export async function openSavedWork(id) {
  try {
    const contents = await load(id);
    if (!contents) throw new Error("That work is no longer in this browser's storage.");
    if (contents.text !== undefined) {
      putBack(contents.text);
      // It is now saved as part of this tab's text.
      return await setDeleted(id, true);
    }
    await openInSandbox(contents, "Opened saved work.");
    reportDamage(contents.damage);
  } catch (error) {
    complain(error);
  }
}

export const startAfresh = () => openInSandbox({ timeline: emptyTimeline, files: [] }, "This is a new sandbox.");
