const text = (value, width) => String(value).padEnd(width).slice(0, width);

/**
 * The bytes of an EDF file. A signal is `{ label, unit, physical, digital, records }`, where each
 * record is an array of digital samples. `annotations` has the lists, as text or bytes, for each record.
 */
export function edfFile({ signals, annotations, recordSeconds = 1, recordCount, isBdf = false }) {
  const sampleBytes = isBdf ? 3 : 2;
  const channels = signals.map(({ records, ...signal }) => ({
    ...signal,
    blocks: records.map((samples) => {
      const block = Buffer.alloc(samples.length * sampleBytes);
      samples.forEach((sample, i) => block.writeIntLE(sample, i * sampleBytes, sampleBytes));
      return block;
    }),
  }));
  if (annotations) {
    const blocks = annotations.map((lists) => Buffer.concat([Buffer.from(lists)], 60));
    channels.push({ label: `${isBdf ? "B" : "E"}DF Annotations`, unit: "", blocks });
  }

  const each = (width, field) => channels.map((channel) => text(field(channel), width)).join("");
  const header = [
    text(isBdf ? "\xffBIOSEMI" : "0", 168),
    "01.01.2400.00.00",
    text(256 * (channels.length + 1), 8),
    text(annotations ? `${isBdf ? "B" : "E"}DF+D` : "", 44),
    text(recordCount ?? channels[0].blocks.length, 8),
    text(recordSeconds, 8),
    text(channels.length, 4),
    each(16, ({ label }) => label),
    each(80, () => ""),
    each(8, ({ unit = "uV" }) => unit),
    ...["physical", "digital"].flatMap((range) =>
      [0, 1].map((end) => each(8, (channel) => (channel[range] ?? [-32768, 32767])[end])),
    ),
    each(80, () => ""),
    each(8, ({ blocks }) => blocks[0].length / sampleBytes),
    each(32, () => ""),
  ];
  const records = channels[0].blocks.flatMap((_, i) => channels.map(({ blocks }) => blocks[i]));
  return Buffer.concat([Buffer.from(header.join(""), "latin1"), ...records]);
}
