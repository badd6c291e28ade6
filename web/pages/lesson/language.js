// What a lesson's text needs to know about its lesson, wherever in the page that text is shown.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** @import { Lesson } from "../../session/course/types" */

export const OwningLesson = createContext(/** @type {Pick<Lesson, "language" | "images">} */ ({}));

const rightToLeftScripts = ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"];

/** The attributes of an element that holds text in this language. The page around it stays in English.
 * @param {string} [language] @returns {{lang?: string, dir?: "rtl" | "ltr"}} */
export function writtenIn(language) {
  if (!language) return {};
  const { script = "" } = new Intl.Locale(language).maximize();
  return { lang: language, dir: rightToLeftScripts.includes(script) ? "rtl" : "ltr" };
}

export const useLanguage = () => writtenIn(useContext(OwningLesson).language);
