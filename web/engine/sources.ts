// Where a binary's files are: in the package, or wherever `init({ wasm })` says.
import { LinearFactorsError, typeName } from "../errors.js";
import { acceptsSimd } from "./features.js";
import { readBinary } from "./platform.js";

/** Where a binary is, its bytes, or its compiled module. In Node a string is a path or a URL. */
export type BinarySource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** @internal */
export type Sources =
  | Readonly<Record<string, BinarySource>>
  | ((fileName: string) => BinarySource | undefined | Promise<BinarySource | undefined>);

/** @internal An entry point's binary, as scripts/lib/bundle.js describes it. */
export interface Binary {
  /** Such as "linear-factors/pca". */
  entry: string;
  /** What its files' names begin with, such as "pca-". */
  prefix: string;
  operations: readonly string[];
  /** Where each build ships, by a name such as "simd-threads". A local build may lack some. */
  builds: Record<string, () => URL>;
}

/** @internal The build that a file's name ends in. */
export const buildOf = (file: string): string | undefined =>
  /((relaxed-)?simd(-threads)?)\.wasm$/.exec(file)?.[1];

/** @internal */
export const fileName = ({ prefix }: Binary, build: string): string => `${prefix}${build}.wasm`;

/** @internal An object allows the builds that it names for this binary, or failing that for any. */
export function isOnOffer(binary: Binary, build: string, sources: Sources | undefined): boolean {
  if (!binary.builds[build]) return false;
  if (typeof sources !== "object") return true;
  const files = Object.keys(sources);
  const own = files.filter((file) => file === fileName(binary, buildOf(file) ?? ""));
  return (own.length > 0 ? own : files).some((file) => buildOf(file) === build);
}

const isUrl = (source: unknown): boolean => typeof source === "object" && "href" in Object(source);

/** @internal What the caller gives for a file, if anything. An address is a string. */
export async function locate(
  binary: Binary,
  build: string,
  sources: Sources | undefined,
): Promise<BinarySource | undefined> {
  const file = fileName(binary, build);
  const source = typeof sources === "function" ? await sources(file) : sources?.[file];
  return isUrl(source) ? String(source) : (source ?? undefined);
}

async function compileFrom(source: BinarySource): Promise<WebAssembly.Module> {
  const isAddress = typeof source === "string" || isUrl(source);
  const bytes = isAddress ? await readBinary(String(source)) : (source as BufferSource);
  // Not compileStreaming, which fails on hosts that serve the wrong MIME type.
  return WebAssembly.compile(bytes);
}

/** @internal A file that is not given is sought in the package, and then beside one that is. */
export async function compile(
  binary: Binary,
  build: string,
  source: BinarySource | undefined,
  sources: Sources | undefined,
): Promise<WebAssembly.Module> {
  if (typeName(source) === "WebAssembly.Module") return source as WebAssembly.Module;
  if (!acceptsSimd()) {
    throw new LinearFactorsError(
      "not-initialized",
      "linear-factors needs WebAssembly with SIMD, which this engine lacks or has turned off. It " +
        "runs in Chrome 100, Firefox 114, Safari 16.4, Node 20.16 and 22.3, and later.",
    );
  }
  if (source !== undefined) return compileFrom(source);
  try {
    return await compileFrom(binary.builds[build]());
  } catch (error) {
    const neighbour = Object.values(sources ?? {}).find(
      (one) => typeof one === "string" || isUrl(one),
    );
    if (!neighbour) throw error;
    return compileFrom(String(neighbour).replace(/[^/\\]*$/, fileName(binary, build)));
  }
}
