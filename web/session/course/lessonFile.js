import { signal } from "@preact/signals";

export const mostLessonBytes = 1 << 20;

/** The lesson editor, while it is open, takes the files that are dropped. */
export const lessonTaker = signal(/** @type {((source: string) => void) | undefined} */ (undefined));

/** @param {Blob} file @returns {Promise<string>} */
export async function readLessonFile(file) {
  if (file.size > mostLessonBytes) throw new Error("This file is too large: a lesson may be at most 1 MiB.");
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("This file is not UTF-8 text. Save the lesson as UTF-8, and open it again.");
  }
}
