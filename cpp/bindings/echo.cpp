#include "audio/echo.h"

#include "bindings/request.h"

namespace lf::js {

template <>
struct Shape<EchoRemoval> {
  static void fields(auto& it, const auto& visit) {
    visit("delay", it.delay);
    visit("drift", it.drift);
    visit("reduction", it.reduction);
    visit("peakReduction", it.peakReduction);
    visit("report", it.report);
  }
};

namespace {

SoundSource sourceOf(const val& samples, const char* name) {
  Index length = 0;
  readProperty(samples, "length", length);
  return {name, length, [&samples](Range range, float* to) {
            copyIn(samples.call<val>("subarray", range.first, range.end()), to, range.count);
          }};
}

val removeEchoOfRecording(const Request& request) {
  const val recording = request["recording"];
  const val played = request["played"];
  const val sound = recording.call<val>("slice");
  val result = write(removeEcho(
      sourceOf(recording, "recording"), sourceOf(played, "played"),
      request.get<double>("sampleRate"),
      [&](Range range, const float* samples) {
        sound.call<void>("set", emscripten::typed_memory_view(range.count, samples), range.first);
      },
      [&](const Progress& progress) {
        if (request.progressIsDue()) request.sendProgress(progress, val::undefined());
      }));
  writeProperty(result, "sound", sound);
  return result;
}

EMSCRIPTEN_BINDINGS(echo) { expose<removeEchoOfRecording>("removeEcho"); }

}  // namespace
}  // namespace lf::js
