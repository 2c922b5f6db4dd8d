/** The bytes of a file beside the manual, in Node or in a browser. */
export async function readBytes(url) {
  if (url.protocol === "file:") return process.getBuiltinModule("fs").readFileSync(url);
  return new Uint8Array(await (await fetch(url)).arrayBuffer());
}
