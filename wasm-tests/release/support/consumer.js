// A scratch project outside the checkout, with the packed tarball installed in it.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { inject, onTestFinished } from "vitest";

/** A user's environment: without what npm and Vitest have set for this run. */
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV$)/.test(name)),
  ),
  NEXT_TELEMETRY_DISABLED: "1",
};

const toolsNode = process.env.CURRENT_NODE ?? process.execPath;

export function consumer({ packages = [], files = {}, from = inject("tarball"), flags = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "linear-factors-consumer-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  copyFileSync(new URL("../apps/checks.js", import.meta.url), join(folder, "checks.js"));

  const options = { cwd: folder, env, encoding: "utf8", timeout: 850_000, maxBuffer: 1e8 };
  const run = (program, ...args) =>
    execFileSync(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const installing = spawnSync("npm", ["install", ...flags, from, ...packages], options);
  if (installing.status !== 0) throw new Error(`npm install failed: ${installing.stderr}`);
  const toolPath = (name) => join(folder, "node_modules", ".bin", name);
  return {
    folder,
    installLog: installing.stdout + installing.stderr,
    run,
    tool: (name, ...args) => run(toolsNode, toolPath(name), ...args),
    /** Starts a tool's own server, and gives its address once it answers. */
    async serveWith(name, args, port) {
      const server = spawn(toolsNode, [toolPath(name), ...args, "--port", port], {
        cwd: folder,
        env,
        stdio: "ignore",
        detached: true,
      });
      onTestFinished(() => process.kill(-server.pid));
      const url = `http://127.0.0.1:${port}/`;
      for (let tries = 0; tries < 600; tries++) {
        if (await fetch(url).catch(() => undefined)) return url;
        await setTimeout(200);
      }
      throw new Error(`${name} did not answer at ${url}.`);
    },
  };
}
