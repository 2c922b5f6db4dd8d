#include "bindings/ica.h"
#include "bindings/signals.h"
#include "eeg/components.h"
#include "eeg/removal.h"

namespace lf::js {

template <>
struct Choices<ArtifactKind> {
  static constexpr auto kOption = "An artefact's kind";
  static constexpr std::array kNames{"blink", "eye-movement", "heart", "line", "muscle"};
};

template <>
struct Shape<Artifact> {
  static void fields(auto& it, const auto& visit) {
    visit("component", it.component);
    visit("kind", it.kind);
    visit("score", it.score);
    visit("frequency", it.frequency);
  }
};

template <>
struct Shape<Range> {
  static void fields(auto& it, const auto& visit) {
    visit("first", it.first);
    visit("count", it.count);
  }
};

namespace {

template <class T>
std::vector<T> readList(const val& list) {
  std::vector<T> items(Request(list).get<std::size_t>("length"));
  for (std::size_t i = 0; i < items.size(); ++i) read(list[i], items[i]);
  return items;
}

template <class T>
val writeList(const std::vector<T>& items) {
  val list = val::array();
  for (const T& item : items) list.call<void>("push", write(item));
  return list;
}

Sampling samplingOf(const Request& request) {
  return {request.get<double>("sampleRate"), sequencesOf(request)};
}

PreparedEeg prepare(const Request& request, double highPass) {
  return prepareEeg(inputTape(request), samplingOf(request), highPass);
}

val without(const Request& request, const Ica& model, const Artifacts& artifacts) {
  val cleaned = newLikeInput(request);
  removeArtifacts(model, artifacts, samplingOf(request), inputTape(request),
                  tapeOf(cleaned, request));
  return cleaned;
}

val find(const Request& request) {
  const PreparedEeg recording = prepare(request, kUsualHighPass);
  return writeList(
      findArtifacts(request.get<Ica>("model"), recording, request.get<Matrix>("places")));
}

val remove(const Request& request) {
  return without(request, request.get<Ica>("model"), readList<Artifact>(request["artifacts"]));
}

val clean(const Request& request) {
  using enum ArtifactKind;
  const auto kinds = request.has("kinds") ? readList<ArtifactKind>(request["kinds"])
                                          : std::vector{kBlink, kEyeMovement, kHeart, kLine};
  IcaOptions options;
  options.nComponents = request.get<std::optional<Index>>("nComponents");
  options.seed = request.get("seed", options.seed);
  const double highPass = request.get("highPass", kUsualHighPass);
  PreparedEeg recording = prepare(request, highPass);
  std::optional<PreparedEeg> usual;
  if (highPass != kUsualHighPass) usual = prepare(request, kUsualHighPass);
  auto [fitted, artifacts] =
      learnComponents(recording, usual ? *usual : recording, request.get<Matrix>("places"), options,
                      request.observer<Ica>());
  recording.rows = {};
  val result = write(fitted);
  writeProperty(result, "artifacts", writeList(artifacts));
  std::erase_if(artifacts,
                [&](const Artifact& it) { return std::ranges::count(kinds, it.kind) == 0; });
  writeProperty(result, "removed", writeList(artifacts));
  writeProperty(result, "data", without(request, fitted.model, artifacts));
  writeProperty(result, "flatChannels", recording.flatChannels);
  writeProperty(result, "wildChannels", recording.wildChannels);
  writeProperty(result, "badStretches", writeList(recording.badStretches));
  return result;
}

EMSCRIPTEN_BINDINGS(eeg) {
  expose<find>("findArtifacts");
  expose<remove>("removeArtifacts");
  expose<clean>("cleanEeg");
}

}  // namespace
}  // namespace lf::js
