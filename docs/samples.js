// The data of the manual's examples. Every page imports it as "./samples.js", and data that serves
// only a page or two as "./samples/NAME.js". demo/samples/CREDITS.md gives the sources.
export { questionnaire } from "./samples/questionnaire.js";
export { seeded } from "./samples/random.js";
export { digitLabels, digits, iris, irisSpecies, wine, wineCultivars } from "./samples/tables.js";
