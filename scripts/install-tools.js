// Installs the compilers ahead of time, so that commands which run side by side do not race to.
import { environment } from "./lib/environments.js";

for (const name of ["compiler", "native"]) environment(name);
