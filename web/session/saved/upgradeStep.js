// A step of a history that the first release saved.
import { digest } from "./digest.js";
import { upgrade } from "./version1.js";

/** @param {import("../../engine/types").NamedFile} file */
async function upgradeFile(file) {
  const text = await file.blob.text();
  const upgraded = upgrade(text);
  if (upgraded === text) return file;
  const blob = new Blob([upgraded]);
  return { name: file.name, hash: await digest(blob), blob };
}

/** Upgrades its commands, and those of the files that it ran. @param {import("../timeline.js").Step} step */
export async function upgradeStep(step) {
  const upgraded = { ...step, script: upgrade(step.script) };
  if (step.source) upgraded.source = upgrade(step.source);
  if (step.files && /\bSOURCE\s*['"]/i.test(step.script))
    upgraded.files = await Promise.all(step.files.map(upgradeFile));
  return upgraded;
}
