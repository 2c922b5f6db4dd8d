import { defineConfig } from "vitest/config";

/** The package is loaded as built, by Node itself, as a user's program loads it. */
const server = { deps: { external: [/\/dist\//] } };

const project = (name, options) => ({
  test: { name, include: [`wasm-tests/${name}/**/*.test.js`], server, ...options },
});

/** These record in real time, sweep every figure, or learn dictionaries. Each page has others too. */
const slowSiteTests = [
  "wasm-tests/site/audio-{live,mix,stereo}.test.js",
  "wasm-tests/site/image{,-files,-results}.test.js",
  "wasm-tests/site/lesson-{embed,figures,page,sources}.test.js",
];
// A simulated microphone plays in real time, and a busy machine can drop its buffers.
const browsing = { testTimeout: 120_000, hookTimeout: 120_000, retry: 2 };

const installing = {
  testTimeout: 900_000,
  hookTimeout: 120_000, // Deleting a project with its node_modules.
  fileParallelism: false,
  globalSetup: ["wasm-tests/release/support/pack.js"],
};

export default defineConfig({
  test: {
    // The default leaves one core unused, which on two cores is half of them.
    maxWorkers: "100%",
    projects: [
      project("node", { testTimeout: 60_000, setupFiles: ["wasm-tests/support/setup.js"] }),
      project("data", { testTimeout: 600_000, setupFiles: ["wasm-tests/support/setup.js"] }),
      project("site", { ...browsing, exclude: slowSiteTests }),
      project("site-slow", { ...browsing, include: slowSiteTests }),
      project("tarball", installing),
      project("release", installing),
    ],
  },
});
