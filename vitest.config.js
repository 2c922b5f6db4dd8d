import { defineConfig } from "vitest/config";

/** The package is loaded as built, by Node itself, as a user's program loads it. */
const server = { deps: { external: [/\/dist\//] } };

const project = (name, options) => ({
  test: { name, include: [`wasm-tests/${name}/**/*.test.js`], server, ...options },
});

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
      // A simulated microphone plays in real time, and a busy machine can drop its buffers.
      project("site", { testTimeout: 120_000, hookTimeout: 120_000, retry: 2 }),
      project("tarball", installing),
      project("release", installing),
    ],
  },
});
