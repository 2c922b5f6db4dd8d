// Vitest's global set-up: packs dist/ as it has been built.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function pack({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "linear-factors-pack-"));
  const printed = execFileSync(
    "npm",
    ["pack", "--ignore-scripts", "--json", "--pack-destination", folder],
    {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  provide("tarball", join(folder, JSON.parse(printed)[0].filename));
  return () => rmSync(folder, { recursive: true });
}
