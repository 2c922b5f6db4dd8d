// All that differs between browsers and Node. Node's modules are reached without an import, which
// a bundler would try to resolve.
const nodeProcess = (): NodeJS.Process | undefined =>
  typeof globalThis.process?.getBuiltinModule === "function" ? globalThis.process : undefined;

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

export async function readBinary(url: URL | string): Promise<Response | BufferSource> {
  const node = nodeProcess();
  if (node && !/^(https?|data|blob):/.test(String(url))) {
    const path = String(url).startsWith("file:")
      ? node.getBuiltinModule("url").fileURLToPath(String(url))
      : String(url);
    return node.getBuiltinModule("fs").readFileSync(path);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

/** The threads that could run at once on shared memory: 1 on a page that is not cross-origin isolated. */
export function usableCores(): number {
  if (globalThis.crossOriginIsolated === false || typeof SharedArrayBuffer !== "function") return 1;
  return (
    nodeProcess()?.getBuiltinModule("os").availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    1
  );
}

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
    stop: () => void worker.terminate(),
  };
}

function startBrowserThread<Sent, Received>(
  given: URL,
  onDeath: (cause: unknown) => void,
): Thread<Sent, Received> {
  // Next.js hands over a URL that holds only a path. A blob: location is no base for one.
  const url = new URL(given.href, given.href.startsWith("/") ? globalThis.origin : undefined);
  // A worker's script must be of the page's origin, though what it imports need not be.
  const isForeign = url.origin !== globalThis.origin;
  const importer = (): Blob =>
    new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" });
  const script = isForeign ? URL.createObjectURL(importer()) : url;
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
