// Threads need cross-origin isolation, and so two headers that a static host may not send. A
// service worker, which isolation-plugin.ts puts at the top of the site, then adds them.

const SCRIPT = "../isolation-worker.js";
/** A slow registration is left to serve the next visit. */
const PATIENCE_MS = 3000;
const RELOADED = "reloaded for isolation";

async function activate(scope: string): Promise<void> {
  const registration = await navigator.serviceWorker.register(SCRIPT, { scope });
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    if (!worker) throw new Error("The service worker was not installed.");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve));
  }
}

/**
 * Reloads the page once, if that will isolate it. A page awaits this before it offers any control,
 * so there is never work to lose. Where it fails, the page goes on with one thread.
 */
export async function isolate(): Promise<void> {
  const hasReloaded = history.state === RELOADED;
  if (hasReloaded) history.replaceState(null, "");
  if (crossOriginIsolated || hasReloaded || top !== self) return;
  const isActive = await Promise.race([
    // An isolated page starts only workers whose scripts have the headers too, so they come first.
    activate("../assets/")
      .then(() => activate("./"))
      .then(
        () => true,
        () => false,
      ),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false)),
  ]);
  if (!isActive) return;
  history.replaceState(RELOADED, "");
  location.reload();
  await new Promise(() => {});
}
