// Runs an example, which may import the manual's sample data.
import { servePrograms } from "../kit/programs/serve.ts";

const samples = import.meta.glob<object>(["./samples.js", "./samples/*.js"], {
  base: "../../docs",
});

servePrograms({ modules: { ...samples, "apache-arrow": () => import("apache-arrow") } });
