import { servePrograms } from "../../kit/programs/serve.ts";
import { CHECKS, MODULES } from "./checks.ts";

servePrograms({ modules: MODULES, checks: CHECKS });
