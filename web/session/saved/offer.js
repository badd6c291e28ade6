import { effect } from "@preact/signals";
import { count, dateAndTime } from "../../ui/format.js";
import { dismiss, notify } from "../../ui/notices.js";
import { session } from "../state.js";
import { listWorks } from "./store.js";

/** A new tab's sandbox is empty. This offers it the latest work of an earlier one, until the user starts afresh. */
export async function offerLatestWork() {
  // Blocked storage is reported when there is something to save.
  const latest = (await listWorks().catch(() => [])).find((head) => head.session === "sandbox" && !head.deletedAt);
  if (!latest) return;
  const notice = notify({
    text: `You have saved work of ${count(latest.steps, "step")}, from ${dateAndTime(latest.savedAt)}.`,
    action: { label: "Continue it", run: async () => (await import("./actions.js")).openSavedWork(latest.id) },
  });
  effect(function () {
    if (!session.value.work) return;
    dismiss(notice);
    this.dispose();
  });
}
