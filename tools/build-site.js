// Builds the static site into dist/site.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildEngine } from "./build-engine.js";
import { buildLessons } from "./build-lessons.js";
import { bundle } from "./bundle.js";

const site = "dist/site";

const engine = await buildEngine();
const { files, startUp } = await bundle(engine, await buildLessons(engine));

// The directory itself stays, because a running `ringside serve` holds it open.
mkdirSync(site, { recursive: true });
for (const name of readdirSync(site)) rmSync(join(site, name), { recursive: true });
for (const [name, content] of files) writeFileSync(join(site, name), content);
writeFileSync("dist/start-up.json", JSON.stringify(startUp));
