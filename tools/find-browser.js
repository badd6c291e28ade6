// Prints the path of a browser for the tests, and installs one if there is none:
// node tools/find-browser.js chromium|firefox|webkit
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

const downloads = resolve(".tools/browsers");

/** `download` is for a user who cannot install Debian's package, and `elsewhere` is where to look beyond PATH. */
const browsers = {
  chromium: {
    // The headless shell is the same engine without the browser's own windows, and the tests run faster in it.
    commands: ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    debian: "chromium-headless-shell",
    download: "npx playwright-core install chromium",
    elsewhere: async () => [(await import("playwright-core")).chromium.executablePath()],
  },
  firefox: {
    commands: ["firefox-esr", "firefox"],
    debian: "firefox-esr",
    download: "npx @puppeteer/browsers install firefox@stable --path .tools/browsers",
    async elsewhere() {
      const installed = await (await import("@puppeteer/browsers")).getInstalledBrowsers({ cacheDir: downloads });
      return ["/Applications/Firefox.app/Contents/MacOS/firefox", ...installed.map((found) => found.executablePath)];
    },
  },
};

/** @param {string} name */
const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);

const hasApt = onPath("apt-get") !== undefined;
const mayUseApt = hasApt && process.getuid?.() === 0;

/** @param {string} packages */
const aptCommand = (packages) => `apt-get update && apt-get install -y --no-install-recommends ${packages}`;

/** @param {string} name @param {string} command */
function install(name, command) {
  console.error(`The browser tests need ${name}: ${command}`);
  spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
}

/** WebKit's driver comes only as a system package, and needs a display. Without it, its test is skipped. */
function locateWebKit() {
  const find = () => onPath("xvfb-run") && onPath("xauth") && onPath("WebKitWebDriver");
  const apt = aptCommand("webkit2gtk-driver xvfb xauth");
  if (!find() && mayUseApt) install("webkit", apt);
  const found = find();
  if (found) return found;
  const advice = `WebKit's driver is missing. On Debian or Ubuntu, run:\n  sudo sh -c '${apt}'`;
  if (process.env.CI) stop(advice);
  console.error(advice);
  return "";
}

/** @param {keyof typeof browsers} name */
async function locate(name) {
  const { commands, debian, download, elsewhere } = browsers[name];
  const setting = name.toUpperCase();
  const chosen = process.env[setting];
  if (chosen) return existsSync(chosen) ? chosen : (onPath(chosen) ?? stop(`${setting}=${chosen} does not exist.`));
  const find = async () => commands.map(onPath).find(Boolean) ?? (await elsewhere()).find(existsSync);
  const found = await find();
  if (found) return found;

  const apt = aptCommand(debian);
  install(name, mayUseApt ? apt : download);
  const advice = hasApt ? `sudo sh -c '${apt}'` : download;
  return (await find()) ?? stop(`${name} could not be installed. Set ${setting} to its path, or run:\n  ${advice}`);
}

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(1);
}

const name = process.argv[2];
if (name === "webkit") console.log(locateWebKit());
else if (name === "chromium" || name === "firefox") console.log(await locate(name));
else stop("Name chromium, firefox or webkit.");
