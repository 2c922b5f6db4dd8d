import * as library from "linear-factors";
import { mystery } from "./mystery.js";

await library.init();
const model = library.PCA.fit(mystery);
export const sources = model.transform(mystery);

// Two clues.
const quiet = { onWarning() {} };
console.log("Kurtosis:", library.ICA.fit(mystery, quiet).kurtosis);
console.log("Mean squared steps:", library.SFA.fit(mystery).slowness);
