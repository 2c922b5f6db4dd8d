// What every entry point exports.
export { inspect, type EngineFacts } from "./engine/inspect.js";
export type { BinarySource } from "./engine/sources.js";
export { LinearFactorsError, type ErrorCode } from "./errors.js";
export { init, type InitOptions, type InitResult } from "./init.js";
export type {
  CallOptions,
  FitOptions,
  IterativeOptions,
  Progress,
  Report,
  SeedOptions,
  Warning,
  WarningOptions,
} from "./options/common.js";
