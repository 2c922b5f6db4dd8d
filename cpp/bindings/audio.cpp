#include "audio/live.h"
#include "audio/separate.h"
#include "bindings/request.h"

namespace lf::js {

template <>
struct Choices<Mixing> {
  static constexpr auto kOption = "mixing";
  static constexpr std::array kNames{"auto", "instantaneous", "room"};
};

template <>
struct Shape<SeparationOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("sampleRate", it.sampleRate);
    visit("mixing", it.mixing);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<LiveOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("channels", it.channels);
    visit("sampleRate", it.sampleRate);
    visit("mixing", it.mixing);
  }
};

namespace {

/// A separator with the buffer that JavaScript fills and empties. Its address is its handle.
struct Stream {
  LiveSeparator separator;
  Rows<float> samples;
};

Stream* streamAt(std::uintptr_t handle) {
  return reinterpret_cast<Stream*>(handle);  // NOLINT(*-reinterpret-cast, *-no-int-to-ptr)
}

val openStream(const Request& request) {
  constexpr Index kCapacity = 512;
  const auto options = request.options<LiveOptions>();
  auto stream =
      std::make_unique<Stream>(LiveSeparator(options), Rows<float>(options.channels, kCapacity));
  val result = val::object();
  writeProperty(result, "latency", stream->separator.latency());
  writeProperty(result, "capacity", kCapacity);
  writeProperty(result, "handle",
                reinterpret_cast<std::uintptr_t>(stream.release()));  // NOLINT(*-reinterpret-cast)
  return result;
}

val streamSamples(std::uintptr_t handle) {
  Rows<float>& samples = streamAt(handle)->samples;
  return val(emscripten::typed_memory_view(samples.size(), samples.data()));
}

/// Numbers in and out, since it runs on the audio thread. Gives the input's state.
int processStream(std::uintptr_t handle, int count) {
  auto& [separator, samples] = *streamAt(handle);
  separator.process(samples, count);
  return static_cast<int>(separator.inputState());
}

val streamMixing(std::uintptr_t handle) { return write(streamAt(handle)->separator.mixing()); }

void closeStream(std::uintptr_t handle) { const std::unique_ptr<Stream> owned(streamAt(handle)); }

val separateRecording(const Request& request) {
  std::function<void(const Progress&)> onProgress;
  if (request.has("observer")) {
    onProgress = [&](const Progress& progress) {
      if (request.progressIsDue()) request.sendProgress(progress, val::undefined());
    };
  }
  const Separation separation =
      separate(request.get<Rows<float>>("x"), request.options<SeparationOptions>(), onProgress);
  val sources = val::array();
  for (const auto source : separation.sources.rowwise())
    sources.call<void>("push", copyOut(source.data(), source.size()));
  val result = val::object();
  writeProperty(result, "sources", sources);
  writeProperty(result, "mixing", separation.mixing);
  writeProperty(result, "report", separation.report);
  return result;
}

EMSCRIPTEN_BINDINGS(audio) {
  expose<separateRecording>("separate");
  expose<openStream>("openStream");
  emscripten::function("streamSamples", &streamSamples);
  emscripten::function("processStream", &processStream);
  emscripten::function("streamMixing", &streamMixing);
  emscripten::function("closeStream", &closeStream);
}

}  // namespace
}  // namespace lf::js
