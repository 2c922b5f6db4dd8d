// Chromium copies an ImageData that is posted, even if its buffer is transferred, and at 24
// megapixels that stalls the page. So images cross to and from the worker as plain objects.

export type Parts = Record<string, unknown>;

interface PlainImage {
  data: ImageDataArray;
  width: number;
}

/** Converts each value of an object. A value that occurs twice is converted once. */
function convertParts(parts: object, convert: (part: unknown) => unknown): Parts {
  const converted = new Map(Object.values(parts).map((part) => [part, convert(part)]));
  return Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, converted.get(part)]));
}

/** The arguments of `postMessage`. It hands over the images and arrays among the parts. */
export function pack(parts: object): [message: Parts, options: StructuredSerializeOptions] {
  const buffers = new Set<Transferable>();
  const message = convertParts(parts, (part) => {
    if (part instanceof Uint8Array) buffers.add(part.buffer);
    if (!(part instanceof ImageData)) return part;
    buffers.add(part.data.buffer);
    return { data: part.data, width: part.width } satisfies PlainImage;
  });
  return [message, { transfer: [...buffers] }];
}

export function unpack(message: Parts): Parts {
  return convertParts(message, (part) => {
    const image = part as PlainImage | undefined;
    return image?.data instanceof Uint8ClampedArray ? new ImageData(image.data, image.width) : part;
  });
}
