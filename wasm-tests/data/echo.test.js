import { removeEcho } from "linear-factors/audio";
import { expect, test } from "vitest";
import { mean } from "../support/algebra.js";
import { echoGain, officeEchoScenes } from "../../support/echo.js";

test.each([
  ["voice", {}, 32],
  ["music", {}, 34],
  ["voice", { clipping: 6.7 }, 26],
  ["music", { clipping: 6.7 }, 30],
  ["voice", { delay: 7900, drift: 100 }, 32],
  ["music", { delay: 1000, volume: (share) => (share < 0.55 ? 1 : 0.5) }, 30],
])("the echo of %s goes in the measured office, with %o", (kind, options, least) => {
  const gains = officeEchoScenes(kind, 2, options).map((scene) =>
    echoGain(scene, removeEcho(scene.recording, scene.played, { sampleRate: 16_000 }).sound),
  );
  expect(mean(gains)).toBeGreaterThan(least);
});
