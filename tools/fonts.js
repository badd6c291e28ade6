// Leaves out of the fonts what the page never shows: ligatures, other forms of letters, and weights outside 400 to 700.
import { readFileSync } from "node:fs";
import subsetFont from "subset-font";

/** The fonts are Latin subsets, and each keeps every character that it has. */
const everyCharacter = String.fromCharCode(...Array(0x2300).keys());

/** @type {import("esbuild").Plugin} */
export const trimFonts = {
  name: "trim-fonts",
  setup(bundler) {
    bundler.onLoad({ filter: /\.woff2$/ }, async ({ path }) => {
      const trimming = {
        keepFeatures: ["kern", "mark", "tnum"],
        variationAxes: path.includes("-wght-") ? { wght: { min: 400, max: 700 } } : undefined,
      };
      const contents = await subsetFont(readFileSync(path), everyCharacter, { targetFormat: "woff2", ...trimming });
      return { contents, loader: "file" };
    });
  },
};
