// A figure's own page, whose address holds its settings.
import { FIGURES, queries } from "./figures.ts";

queries.set(FIGURES[0].id, location.search);
