#include "eeg/removal.h"

#include "linalg/products.h"

namespace lf {
namespace {

// Each of these takes a component's course, as one column, and leaves the artefact in it.

/// What is below 30 Hz, and rises from a running median. That follows drift and slow potentials,
/// but not blinks.
void keepBlinks(Rows<float>& course, const Sampling& sampling) {
  course = sampling.bandOf(std::move(course), 0, 30);
  const Index hop = sampling.rowsIn(0.5);
  const Course given = columnOf(course, 0);
  for (const Range sequence : sampling.sequences) {
    const Index reach = std::min(4 * hop, sequence.count / 2);
    const auto inside = [&](Index t) {
      return std::clamp(t, sequence.first + reach, sequence.end() - reach);
    };
    const auto medianAt = [&](Index t) {
      return median({given.begin() + t - reach, given.begin() + t + reach});
    };
    // Near the ends, where a window would be lopsided, it goes on in a straight line.
    const auto baselineAt = [&](Index t) {
      const Index near = inside(t);
      const Index far = inside(t < near ? near + reach : near - reach);
      const double level = medianAt(near);
      if (t == near || std::abs(far - near) < reach / 2 + 1) return level;
      return level + (level - medianAt(far)) * static_cast<double>(t - near) /
                         static_cast<double>(near - far);
    };
    double from = 0;
    double to = baselineAt(sequence.first);
    for (Index t = sequence.first; t < sequence.end(); ++t) {
      const Index along = (t - sequence.first) % hop;
      if (along == 0) from = std::exchange(to, baselineAt(t + hop));
      course(t) -= static_cast<float>(from + (to - from) * static_cast<double>(along) /
                                                 static_cast<double>(hop));
    }
  }
}

/// The median beat, at each beat. It starts and ends at 0.
Rows<float> usualBeats(const Rows<float>& course, const Indices& beats) {
  const double period = median(intervalsOf(beats));
  const auto before = static_cast<Index>(0.3 * period);
  const auto length = static_cast<Index>(0.9 * period);
  const auto eachBeat = [&](Index offset, const auto& use) {
    for (const Index beat : beats) {
      const Index t = beat - before + offset;
      if (t >= 0 && t < course.size()) use(t);
    }
  };
  Course shape;
  for (Index offset = 0; offset < length; ++offset) {
    Course values;
    eachBeat(offset, [&](Index t) { values.push_back(course(t)); });
    shape.push_back(static_cast<float>(median(std::move(values))));
  }
  Rows<float> train;
  train.setZero(course.rows(), 1);
  for (Index offset = 1; offset < length; ++offset) {
    const float along = static_cast<float>(offset) / static_cast<float>(length - 1);
    const float value = shape[offset] - shape[0] - along * (shape.back() - shape[0]);
    eachBeat(offset, [&](Index t) { train(t) += value; });
  }
  return train;
}

/// The usual beat, and around each spike what is fast in the rest, since no two are quite alike.
void keepHeartbeats(Rows<float>& course, const Sampling& sampling) {
  Course spikes = columnOf(sampling.bandOf(course, kBeatsFrom, kBeatsTo), 0);
  turnUpright(spikes);
  const Indices beats = beatsOf(spikes, sampling);
  Rows<float> rest = sampling.bandOf(course, 0.5, 0);
  course = usualBeats(rest, beats);
  for (Index t = 0; t < rest.size(); ++t) rest(t) -= course(t);
  rest = sampling.bandOf(std::move(rest), 10, 0);
  const Index reach = sampling.rowsIn(0.08);
  for (const Index beat : beats) {
    for (Index t = std::max<Index>(beat - reach, 0); t < std::min(beat + reach, rest.size()); ++t) {
      const float distance = static_cast<float>(std::abs(t - beat)) / static_cast<float>(reach);
      course(t) += std::min(1.0F, 2 - 2 * distance) * rest(t);
    }
  }
}

void keepHum(Rows<float>& course, const Sampling& sampling, double mains) {
  const Rows<float> rest = sampling.bandOf(course, 0, 0, sampling.harmonicsOf(mains));
  for (Index t = 0; t < course.size(); ++t) course(t) -= rest(t);
}

/// All but its mean, so that the channels keep theirs. A gaze can rest anywhere for any time.
void keepChanges(Rows<float>& course) {
  double sum = 0;
  for (Index t = 0; t < course.size(); ++t) sum += course(t);
  const auto mean = static_cast<float>(sum / static_cast<double>(course.size()));
  for (Index t = 0; t < course.size(); ++t) course(t) -= mean;
}

void keepArtifact(Rows<float>& course, const Artifact& artifact, const Sampling& sampling) {
  using enum ArtifactKind;
  switch (artifact.kind.value_or(kEyeMovement)) {
    case kBlink:
      return keepBlinks(course, sampling);
    case kEyeMovement:
      return keepChanges(course);
    case kHeart:
      return keepHeartbeats(course, sampling);
    case kLine:
      return keepHum(course, sampling, artifact.frequency);
    case kMuscle:
      course = sampling.bandOf(std::move(course), 15, 0);
  }
}

}  // namespace

void removeArtifacts(const Ica& model, const Artifacts& artifacts, const Sampling& sampling,
                     const Tape& raw, const Tape& cleaned) {
  const Index count = std::ssize(artifacts);
  const Blocks blocks{raw.rows, raw.stretch()};
  Matrix filters(count, raw.cols);
  Matrix patterns(count, raw.cols);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < raw.cols; ++j) {
      filters(i, j) = model.unmixing(artifacts[i].component, j);
      patterns(i, j) = -model.loadings(j, artifacts[i].component);
    }
  }
  Rows<float> courses(raw.rows, count);
  const Tape tape = Tape::of(courses);
  if (courses.size() > 0) {
    // Less the first row, so that the channels' offsets cost the floats no digits.
    const Matrix origin = rowProducts<double>(raw.read({0, 1}), filters);
    for (const Range range : blocks) {
      Matrix sources = rowProducts<double>(raw.read(range), filters);
      for (Index i = 0; i < sources.size(); ++i) sources(i) -= origin(i % count);
      tape.write(range.first, sources);
    }
  }
  for (Index i = 0; i < count; ++i) {
    Rows<float> course(raw.rows, 1);
    for (Index t = 0; t < raw.rows; ++t) course(t) = courses(t, i);
    keepArtifact(course, artifacts[i], sampling);
    for (Index t = 0; t < raw.rows; ++t) courses(t, i) = course(t);
    // A second artefact in the same component gets what the first has left.
    for (Index later = i + 1; later < count; ++later) {
      if (artifacts[later].component != artifacts[i].component) continue;
      for (Index t = 0; t < raw.rows; ++t) courses(t, later) -= course(t);
    }
  }
  for (const Range range : blocks) {
    Matrix rows = raw.read(range);
    if (count > 0) addProduct<double>(rows, tape.read(range), patterns);
    cleaned.write(range.first, rows);
  }
}

}  // namespace lf
