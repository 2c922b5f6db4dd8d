import type MiniSearch from "minisearch";
import { el } from "../kit/dom.ts";
import type { Section } from "./typeset/page.ts";

const MOST_RESULTS = 12;
const EXCERPT_LENGTH = 110;

async function loadIndex(): Promise<MiniSearch<Section>> {
  const [{ default: Index }, response] = await Promise.all([
    import("minisearch"),
    fetch("./sections.json"),
  ]);
  const index = new Index<Section>({
    idField: "url",
    fields: ["page", "heading", "text"],
    storeFields: ["page", "heading", "text"],
    searchOptions: {
      boost: { heading: 4, page: 2 },
      // The guide says what a name is for, so it comes before the reference.
      boostDocument: (url: string) => (url.startsWith("reference") ? 0.3 : 1),
      combineWith: "AND",
      prefix: true,
      fuzzy: 0.15,
    },
  });
  index.addAll(await response.json());
  return index;
}

function excerpt(text: string, term: string): string {
  const start = text.lastIndexOf(" ", text.toLowerCase().indexOf(term) - EXCERPT_LENGTH / 4) + 1;
  const end = start + EXCERPT_LENGTH;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** Lists the sections that match what is typed. The index is fetched when it is first needed. */
export function offerSearch(input: HTMLInputElement, status: HTMLElement, list: HTMLElement): void {
  let loading: Promise<MiniSearch<Section>> | undefined;

  input.addEventListener("input", async () => {
    const index = await (loading ??= loadIndex()).catch(() => (loading = undefined));
    if (!index) {
      status.textContent = "The search could not be loaded. Check the connection, and type again.";
      return;
    }
    const query = input.value.trim();
    const results = index.search(query).slice(0, MOST_RESULTS);
    status.textContent = query && results.length === 0 ? "No section has all of these words." : "";
    list.replaceChildren(
      ...results.map(({ id, page, heading, text, terms }) =>
        el(
          "li",
          {},
          el("a", { href: id }, page === heading ? page : `${page} › ${heading}`),
          el("span", { class: "hint" }, excerpt(text, terms[0])),
        ),
      ),
    );
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") list.querySelector("a")?.click();
  });
}
