// Bundles web/ into files whose names hold their content's hash, with the index.html and sw.js that name them.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { classicScripts } from "./classic-scripts.js";
import { drawOpening } from "./draw-opening.js";
import { trimFonts } from "./fonts.js";
import { lowerStyles } from "./styles.js";

/** @param {string | Uint8Array} content */
const hashOf = (content) => createHash("sha256").update(content).digest("hex").slice(0, 8).toUpperCase();

/**
 * esbuild makes a chunk for each set of on-demand parts that share some code, which cuts the first load into dozens of
 * requests. If every such part imports the whole frame, the frame is one chunk.
 * @type {import("esbuild").Plugin}
 */
const keepFrameWhole = {
  name: "keep-frame-whole",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const part = relative(".", join(resolveDir, path));
      return kind === "dynamic-import" && part.startsWith("web") ? { path: part, namespace: "part" } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "part" }, ({ path }) => ({
      contents: `import "./web/pages/frame/App.jsx"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: ".",
    }));
  },
};

/** An import() of a module, as opposed to that of a type in a comment. */
const partImport = /\bimport\("[^"]+\.jsx?"\)(?!\.[A-Z])/g;

/**
 * Any part that loads on demand may be gone from the host after an update, so every import() gets the same handler.
 * @type {import("esbuild").Plugin}
 */
const catchMissingParts = {
  name: "catch-missing-parts",
  setup(bundler) {
    bundler.onLoad({ filter: /\.jsx?$/, namespace: "file" }, ({ path }) => {
      if (relative(".", path).startsWith("node_modules")) return undefined;
      const source = readFileSync(path, "utf8");
      const caught = source.replace(partImport, "$&.catch(onMissingPart)");
      if (caught === source) return undefined;
      const handler = `import { onMissingPart } from ${JSON.stringify(resolve("web/session/release.js"))};`;
      return { contents: `${caught}\n${handler}`, loader: "default" };
    });
  },
};

/**
 * CodeMirror makes an Intl.Segmenter as it loads, for commands that the editor does not have. That takes about 15 ms.
 * @type {import("esbuild").Plugin}
 */
const dropSegmenter = {
  name: "drop-segmenter",
  setup(bundler) {
    bundler.onLoad({ filter: /@codemirror.commands/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('typeof Intl != "undefined"', "false"),
    }));
  },
};

/** @param {string} entry @param {Record<string, unknown>} constants @param {import("esbuild").BuildOptions} [options] */
async function compile(entry, constants, options) {
  const { outputFiles = [], metafile } = await build({
    entryPoints: [entry],
    entryNames: "[name]-[hash]",
    outdir: "site",
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    loader: { ".svg": "dataurl" },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    logLevel: "warning",
    ...options,
  });
  const outputs = new Map(Object.entries(metafile?.outputs ?? {}).map(([path, output]) => [basename(path), output]));
  /** @param {string} source */
  const fileOf = (source) => [...outputs].find(([, { entryPoint }]) => entryPoint === source)?.[0] ?? "";
  /** A file and all that it imports at once. @param {string} name */
  function withImports(name) {
    const needed = new Set([name]);
    for (const file of needed) {
      for (const { kind, external, path } of outputs.get(file)?.imports ?? []) {
        if (kind !== "dynamic-import" && !external) needed.add(basename(path));
      }
    }
    return [...needed];
  }
  return {
    files: new Map(outputFiles.map(({ path, contents }) => [basename(path), Buffer.from(contents)])),
    script: fileOf(entry),
    style: basename(outputs.get(fileOf(entry))?.cssBundle ?? ""),
    fileOf,
    withImports,
  };
}

/** The page's own scripts, of which most load on demand.
 * @param {Record<string, unknown>} constants @param {Record<string, string>} alias */
async function compileApp(constants, alias) {
  const app = await compile("web/app.js", constants, {
    format: "esm",
    splitting: true,
    alias,
    plugins: [keepFrameWhole, dropSegmenter, catchMissingParts, trimFonts],
    // The hash in a file's name must also change with what is done to the file afterwards.
    banner: { js: `// ${hashOf(readFileSync("tools/classic-scripts.js"))}` },
  });
  /** @param {string} ending */
  const ofType = (ending) => new Map([...app.files].filter(([name]) => name.endsWith(ending)));
  const editor = app.fileOf("part:web/pages/editor/Input.jsx");
  return {
    script: app.script,
    editor,
    scripts: classicScripts(ofType(".js"), app.withImports, [app.script, editor]),
    // The page's one stylesheet also holds the styles of the parts that load on demand.
    styles: lowerStyles(app.files.get(app.style) ?? new Uint8Array()),
    fonts: ofType(".woff2"),
  };
}

/** @type {import("esbuild").Plugin} */
const leaveOutParts = {
  name: "leave-out-parts",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined));
  },
};

/** @param {Record<string, string>} alias */
async function openingScreen(alias) {
  const { files, script } = await compile(
    "web/app.js",
    { WORKER_FILE: "worker.js" },
    { alias, plugins: [leaveOutParts], loader: { ".svg": "dataurl", ".css": "empty" } },
  );
  const html = await drawOpening(String(files.get(script)));
  if (!html.includes("<svg")) throw new Error("The first screen has no picture.");
  return html;
}

/**
 * @param {Uint8Array} engine
 * @param {Record<string, string>} alias where the page's generated modules are
 * @returns {Promise<{files: Map<string, string | Uint8Array>, startUp: string[]}>} the site, and the names of what
 * loads before the first command
 */
export async function bundle(engine, alias) {
  const engineFile = `engine-${hashOf(engine)}.wasm.xz`;
  const worker = await compile("web/worker/worker.js", { ENGINE_FILE: engineFile, ENGINE_BYTES: engine.length });
  const app = await compileApp({ WORKER_FILE: worker.script }, alias);
  const start = await compile("web/start/start.js", { APP_FILE: `./${app.script}` });
  const first = await compile("web/start/first-worker.js", { WORKER_FILE: worker.script });
  const inline = String(first.files.get(first.script));
  const screen = await openingScreen(alias);
  const styleFile = `app-${hashOf(app.styles)}.css`;
  const fonts = [...app.fonts.keys()];
  const page = readFileSync("web/index.html", "utf8")
    .replace("icon.svg", `data:image/svg+xml;base64,${readFileSync("web/icon.svg", "base64")}`)
    .replace("hash-of-first-worker", `sha256-${createHash("sha256").update(inline).digest("base64")}`)
    .replace(' src="first-worker.js">', `>${inline}`)
    .replace("app.css", styleFile)
    .replace(/<link.*"font\.woff2".*/, (tag) => fonts.map((name) => tag.replace("font.woff2", name)).join(""))
    .replace("app.js", app.script)
    .replace("start.js", start.script)
    .replace("</template>", (end) => screen + end);
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map([[engineFile, engine], [styleFile, app.styles], ...app.fonts, ...start.files, ...worker.files]);
  const startUp = ["index.html", ...files.keys(), app.script, app.editor];
  for (const [name, script] of app.scripts) files.set(name, script);
  const names = [...files.keys()];
  const offline = await compile("web/worker/offline.js", { RELEASE: { id: hashOf(page + names), page, files: names } });
  files.set("sw.js", offline.files.get(offline.script) ?? "").set("index.html", page);
  return { files, startUp };
}
