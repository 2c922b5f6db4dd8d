// All that differs between browsers and Node. Node's modules are reached without an import, which
// a bundler would try to resolve.
function hostProcess(): NodeJS.Process | undefined {
  // Electron's pages and their workers may have Node's modules, but are browsers to us.
  const type = (globalThis.process as { type?: string } | undefined)?.type;
  return type === "renderer" || type === "worker" ? undefined : globalThis.process;
}

const nodeProcess = (): NodeJS.Process | undefined =>
  typeof hostProcess()?.getBuiltinModule === "function" ? hostProcess() : undefined;

/** What to say on a Node that cannot reach its modules that way. */
export function unsupportedNode(): string | undefined {
  const version = hostProcess()?.versions?.node;
  if (!version || nodeProcess()) return undefined;
  return (
    `This is Node ${version}, which lacks process.getBuiltinModule. linear-factors needs ` +
    "Node 20.16 or a later 20, or Node 22.3 or later."
  );
}

/** What to say where no worker can be started at all. */
export function lackOfWorkers(): string | undefined {
  const hasFiles = nodeProcess() && String(import.meta.url).startsWith("file:");
  if (hasFiles || typeof Worker === "function") return undefined;
  return (
    unsupportedNode() ?? "This host has no workers. Call `await init()`, and use the sync calls."
  );
}

/** One end of the line between a worker and the thread that started it. */
export interface Port<Sent, Received> {
  send(message: Sent, transfer?: Transferable[]): void;
  listen(receive: (message: Received) => void): void;
}

export interface Thread<Sent, Received> extends Port<Sent, Received> {
  /** Whether the thread keeps a Node process alive. */
  holdProcess(hold: boolean): void;
  stop(): void;
}

export async function readBinary(address: string): Promise<BufferSource> {
  const node = nodeProcess();
  if (node && !/^(https?|data|blob):/.test(address)) {
    const isUrl = address.startsWith("file:");
    const path = isUrl ? node.getBuiltinModule("url").fileURLToPath(address) : address;
    return node.getBuiltinModule("fs").readFileSync(path);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.arrayBuffer();
}

/** A timer that keeps no process alive. Gives the function that cancels it. */
export function startTimer(action: () => void, milliseconds: number): () => void {
  const timers = nodeProcess()?.getBuiltinModule("timers") ?? globalThis;
  const timer = timers.setTimeout(action, milliseconds);
  timer.unref?.();
  return () => timers.clearTimeout(timer);
}

/** Node's own, since a sandbox such as jsdom has no global for it. */
export function openChannel(): MessageChannel {
  const threads = nodeProcess()?.getBuiltinModule("worker_threads");
  return threads
    ? (new threads.MessageChannel() as unknown as MessageChannel)
    : new MessageChannel();
}

/** Hears of the end of a thread that has said "ready" on this port: by its last words, or by silence. */
export function watch(
  port: MessagePort & { unref?(): void },
  onEnd: (cause: unknown) => void,
): void {
  port.onmessage = ({ data }) => {
    if (data === "ready") port.addEventListener("close", () => onEnd("it exited"));
    else onEnd(data);
  };
  port.unref?.();
}

/** Not on a page that is not cross-origin isolated. */
export const canShareMemory = (): boolean =>
  globalThis.crossOriginIsolated !== false && typeof SharedArrayBuffer === "function";

/** The threads that could run at once on shared memory. */
export function usableCores(): number {
  if (!canShareMemory()) return 1;
  return (
    nodeProcess()?.getBuiltinModule("os").availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    1
  );
}

/** conda-forge's Bun 1.3.11 crashes whenever a worker ends. There a stopped one is only left idle. */
export const canEndWorkers = (): boolean => hostProcess()?.versions?.bun !== "1.3.11";

function startNodeThread<Sent, Received>(
  node: NodeJS.Process,
  url: URL,
  onDeath: (cause: unknown) => void,
): Thread<Sent, Received> {
  const { Worker } = node.getBuiltinModule("worker_threads");
  // The parent's flags, such as --input-type or a loader, are not meant for this file.
  const worker = new Worker(node.getBuiltinModule("url").fileURLToPath(String(url)), {
    execArgv: [],
  });
  worker.on("error", onDeath).on("exit", (status) => onDeath(`it exited with status ${status}`));
  return {
    send: (message, transfer) => worker.postMessage(message, transfer as ArrayBuffer[]),
    listen: (receive) => void worker.on("message", receive),
    holdProcess: (hold) => (hold ? worker.ref() : worker.unref()),
    stop: () => void (canEndWorkers() ? worker.terminate() : worker.unref()),
  };
}

/**
 * A worker's script that imports `url`, and holds messages back until it has. On an isolated page
 * WebKit refuses a static import that lacks the page's own headers, which no CDN sends.
 */
function importerOf(url: URL): Blob {
  const script =
    "let early = [];" +
    "onmessage = (event) => { if (early?.push(event.data)) event.stopImmediatePropagation(); };" +
    `import(${JSON.stringify(url.href)}).then(() => {` +
    "  const held = early; early = undefined;" +
    '  for (const data of held) dispatchEvent(new MessageEvent("message", { data }));' +
    "}, reportError);";
  return new Blob([script], { type: "text/javascript" });
}

function startBrowserThread<Sent, Received>(
  given: URL,
  onDeath: (cause: unknown) => void,
): Thread<Sent, Received> {
  // Next.js hands over a URL that holds only a path. A blob: location is no base for one.
  const url = new URL(given.href, given.href.startsWith("/") ? globalThis.origin : undefined);
  // A worker's script must be of the page's origin, though what it imports need not be.
  const isForeign = url.origin !== globalThis.origin;
  const script = isForeign ? URL.createObjectURL(importerOf(url)) : url;
  const worker = new Worker(script, { type: "module" });
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message || `${url.href} did not load`);
  };
  worker.onmessageerror = () => onDeath("a message from it could not be read");
  return {
    send: (message, transfer = []) => worker.postMessage(message, transfer),
    listen: (receive) => worker.addEventListener("message", (event) => receive(event.data)),
    holdProcess: () => {},
    stop() {
      worker.terminate();
      if (typeof script === "string") URL.revokeObjectURL(script);
    },
  };
}

export function startThread<Sent, Received>(
  url: URL,
  onDeath: (cause: unknown) => void,
): Thread<Sent, Received> {
  const node = nodeProcess();
  const isNodeFile = node && url.protocol === "file:";
  return isNodeFile ? startNodeThread(node, url, onDeath) : startBrowserThread(url, onDeath);
}

/** Inside a worker, the line to the thread that started it. */
export function parentPort<Sent, Received>(): Port<Sent, Received> {
  const port = nodeProcess()?.getBuiltinModule("worker_threads").parentPort;
  const scope = (port ?? globalThis) as unknown as MessagePort;
  return {
    send: (message, transfer = []) => scope.postMessage(message, transfer),
    listen: (receive) => scope.addEventListener("message", (event) => receive(event.data)),
  };
}

/**
 * Gives the engine's `isAbandoned`. Bun and Deno let a terminated worker run on, so it reads a flag.
 * Where there is none, Safari stops the worker once it calls out of WebAssembly.
 */
export function abandonment(stopFlag: Int32Array | undefined): () => boolean {
  return stopFlag ? () => Atomics.load(stopFlag, 0) === 1 : () => performance.now() < 0;
}
