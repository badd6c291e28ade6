// The site's build uses one series of Go releases. A script stands in for another release here.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

/** The version that the build gets from a Go 1.27, which runs `onSwitch` when it is asked for another release. */
function versionUsed(t, onSwitch) {
  const PATH = mkdtempSync(join(tmpdir(), "ringside-go-"));
  t.after(() => rmSync(PATH, { recursive: true }));
  const script = `#!/bin/sh\nif [ -z "$GOTOOLCHAIN" ]; then echo go1.27.1; else ${onSwitch}; fi`;
  writeFileSync(join(PATH, "go"), script, { mode: 0o755 });
  const code = `import("./tools/go.js").then(({ go }) => console.log(go(["env", "GOVERSION"])))`;
  return spawnSync(process.execPath, ["-e", code], { env: { PATH }, encoding: "utf8" });
}

test("another release of Go is asked for the pinned one", (t) => {
  assert.match(versionUsed(t, "echo $GOTOOLCHAIN").stdout, /^go1\.26\./);
});

test("the build stops if Go cannot get the pinned release", (t) => {
  const { status, stderr } = versionUsed(t, "exit 1");
  assert.equal(status, 1);
  assert.match(stderr, /must be built with go1\.26\.x, but this is go1\.27\.1/);
});
