import type { ModelKind } from "./kind.js";
import type { SparseAutoencoder } from "./sparse-autoencoder.js";
import type { VariationalAutoencoder } from "./variational-autoencoder.js";

/**
 * The models of other entry points, each of which adds its own as it is imported. So the root's
 * `loadModel` opens them, though the root's download lacks their code.
 */
export const IMPORTED_KINDS: Pick<
  ModelKind<SparseAutoencoder | VariationalAutoencoder>,
  "declared" | "load"
>[] = [];
