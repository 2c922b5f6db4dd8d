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
    visit("nSources", it.nSources);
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

/// The request's `channels`: Float32Arrays of one length.
Tracks tracksOf(const Request& request) {
  const val arrays = request["channels"];
  return {Request(arrays).get<Index>("length"), Request(arrays[0]).get<Index>("length"),
          [arrays](Index track, Range range, float* to) {
            copyIn(arrays[track].call<val>("subarray", range.first, range.end()), to, range.count);
          },
          [arrays](Index track, Range range, const float* from) {
            arrays[track].call<void>("set", emscripten::typed_memory_view(range.count, from),
                                     range.first);
          }};
}

/// The sources are the arrays that brought the channels.
val separateRecording(const Request& request) {
  const Separation separation = separate(tracksOf(request), request.options<SeparationOptions>(),
                                         [&](const Progress& progress) {
                                           if (request.progressIsDue())
                                             request.sendProgress(progress, val::undefined());
                                         });
  val sources = val::array();
  for (const Index track : separation.order) sources.call<void>("push", request["channels"][track]);
  val result = val::object();
  writeProperty(result, "sources", sources);
  writeProperty(result, "mixing", separation.mixing);
  writeProperty(result, "separated", separation.separated);
  writeProperty(result, "report", separation.report);
  return result;
}

val checkRecording(const Request& request) {
  const Headway headway([](double) { heartbeat(); });
  const auto [faint, mono] =
      checkSound(Recording(tracksOf(request), request.get<double>("sampleRate"), headway), headway);
  val result = val::object();
  writeProperty(result, "faint", faint);
  writeProperty(result, "mono", mono);
  return result;
}

EMSCRIPTEN_BINDINGS(audio) {
  expose<separateRecording>("separate");
  expose<checkRecording>("checkSound");
  expose<openStream>("openStream");
  emscripten::function("streamSamples", &streamSamples);
  emscripten::function("processStream", &processStream);
  emscripten::function("streamMixing", &streamMixing);
  emscripten::function("closeStream", &closeStream);
}

}  // namespace
}  // namespace lf::js
