// WebKitGTK, Safari's engine, on a virtual display. It speaks only the W3C's WebDriver protocol.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

/** The key under which WebDriver gives an element's id. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export async function launchWebKit(port, timeoutMs) {
  const driver = spawn("xvfb-run", ["-a", process.env.WEBKIT_DRIVER_PATH, `--port=${port}`], {
    // Safari shares memory on an isolated page, and WebKitGTK only if it is told to.
    env: { ...process.env, JSC_useSharedArrayBuffer: "1" },
    stdio: "ignore",
    detached: true,
  });
  await once(driver, "spawn");
  const stop = () => process.kill(-driver.pid);
  const origin = `http://127.0.0.1:${port}`;

  async function send(method, path, body) {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(origin + path, { method, body: JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  async function startSession() {
    for (let tries = 0; tries < 300; tries++) {
      if (await send("GET", "/status").catch(() => undefined)) break;
      await setTimeout(100);
    }
    const timeouts = { script: timeoutMs, implicit: timeoutMs };
    return send("POST", "/session", { capabilities: { alwaysMatch: { timeouts } } });
  }

  const { sessionId } = await startSession().catch((error) => {
    stop();
    throw error;
  });
  const command = (name, body) => send("POST", `/session/${sessionId}/${name}`, body);
  return {
    goto: (url) => command("url", { url }),
    evaluate: (source) => command("execute/sync", { script: `return ${source};`, args: [] }),
    async click(xpath) {
      const element = await command("element", { using: "xpath", value: xpath });
      await command(`element/${element[ELEMENT]}/click`, {});
    },
    close: () => send("DELETE", `/session/${sessionId}`).finally(stop),
  };
}
