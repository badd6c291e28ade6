// Saves the server's log as a scenario, which needs no server.
import { engine } from "../../engine/client.js";
import { enqueue } from "../../session/queue.js";
import { fromBase64 } from "../../session/share/base64.js";
import { outgoing } from "../../session/share/outgoing.js";
import { emptyTimeline, extend } from "../../session/timeline.js";
import { notify } from "../../ui/notices.js";
import { download } from "../../ui/transfer.js";
import { ask } from "./server.js";

/** A scenario knows a file by its name without folders. @param {import("../../engine/go/live").File[]} files */
async function named(files) {
  /** @type {Map<string, import("../../engine/types").NamedFile>} */
  const byName = new Map();
  for (const file of files) {
    const [name, blob] = [file.name.replace(/^.*[/\\]/s, ""), new Blob([fromBase64(file.data)])];
    const hash = await engine.call({ op: "digest", blob });
    if ((byName.get(name)?.hash ?? hash) !== hash) {
      throw new Error(
        `One command read two files named ${name}. A scenario needs a different name for each file, so rename one.`,
      );
    }
    byName.set(name, { name, blob, hash });
  }
  return [...byName.values()];
}

export async function saveScenario() {
  const { parts, full } = await ask("scenario");
  // However many requests there were, they are a single quiet step, unless a command has read files.
  let timeline = emptyTimeline;
  for (const { script, files } of parts)
    timeline = extend(timeline, { script, quiet: true, files: await named(files) });
  const { scene } = await enqueue(async (session) => {
    timeline = await outgoing(timeline, false);
    return session;
  });
  const scenario = { timeline, files: [], view: scene?.query };
  download("live.ringside.json", await engine.call({ op: "pack", as: "file", scenario }));
  if (full) notify({ text: "The scenario ends where the log became full. It does not have the later requests." });
}
