// A library for Emscripten's linker. It empties what embind puts in every glue for what we
// never bind: wide strings, 64-bit integers, overloads, and types that have no binding.
/* global addToLibrary */
/* eslint-disable no-unused-vars -- The linker counts the parameters. */
addToLibrary({
  _embind_register_std_wstring: (type, charSize, name) => {},
  _embind_register_std_wstring__deps: [],
  _embind_register_bigint: (type, name, size, least, most) => {},
  _embind_register_bigint__deps: [],
  $ensureOverloadTable: () => {},
  $throwUnboundTypeError: () => {},
  $throwUnboundTypeError__deps: [],
  $emval_get_global: () => globalThis,
});
