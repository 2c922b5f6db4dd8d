import { find } from "../kit/dom.ts";
import creditsUrl from "../samples/CREDITS.md?url";
import { pcaAgainstIca } from "./pca-against-ica.ts";

find<HTMLAnchorElement>("#licences").href = creditsUrl;
find("#picture").append(...pcaAgainstIca());
