import { find } from "../kit/dom.ts";

/** Starts a figure. Its code, the kit and the WebAssembly are all fetched only now. */
async function start(element: HTMLElement): Promise<void> {
  const hint = find(".figure-stage > .hint", element);
  hint.textContent = "Loading the figure…";
  try {
    const { mount } = await import("./runtime/mount.ts");
    await mount(element);
  } catch (error) {
    hint.className = "notice error";
    hint.textContent = `This figure could not start. Reload the page to try again. ${error}`;
  }
}

const nearViewport = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearViewport.unobserve(target);
      void start(target as HTMLElement);
    }
  },
  { rootMargin: "500px 0px" },
);

for (const element of document.querySelectorAll("figure.live")) nearViewport.observe(element);
