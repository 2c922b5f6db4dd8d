// Following talkers in a room. It learns on long frames, as for a recording, but filters with a
// short delay: the matrices become filters in time, of whose look-ahead only a little is kept.
// All its learning comes in small steps, so that no moment has much to do.
#pragma once

#include "audio/alignment.h"
#include "audio/arrivals.h"
#include "audio/filter_design.h"
#include "audio/frame_memory.h"
#include "audio/live_mask.h"
#include "audio/moves.h"
#include "audio/talkers.h"

namespace lf {

/// Only the constructor allocates.
class LiveRoom {
 public:
  LiveRoom(Index channels, double sampleRate);

  [[nodiscard]] Index latency() const { return convolver_.latency() + convolver_.block(); }

  /// Takes those columns of `samples` in, and replaces them with output. The plain `gains` are
  /// applied unless it `separates` and has filters to do so.
  void exchange(Rows<float>& samples, Range columns, bool separates, const Demixing& gains);

  /// The last moment held sound that is worth learning from.
  void noteSound() { hasHeard_ = true; }

  /// Does the work that is due in that many seconds of sound. Unless it `learns`, it only listens.
  void work(double seconds, bool learns);

 private:
  /// The parts of a cycle of learning, which takes about two thirds of a second.
  enum class Task : std::uint8_t {
    kNoise,
    kMeasure,
    kVariety,
    kUpdate,
    kUpdateHigh,  ///< The frequencies above the guiding ones, which matter less.
    kAlign,
    kRecognize,  ///< Finds which output each talker has come to be on,
    kRename,     ///< and puts them back.
    kAim,
    kDesign,
    kExamine,  ///< Looks for a move,
    kForget,   ///< and drops the frames from before it.
  };

  void listen(const Rows<float>& samples, Range columns);

  // Each takes a step, and returns its cost.
  double takeInFrame();
  double learn();
  double takeStep(Task task, Index step);

  [[nodiscard]] Index stepsOf(Task task) const;
  void finish(Task task);
  /// Those from before a move. Returns whether there was one.
  bool releaseStaleFrames();

  Stft stft_;
  RoomModel model_;
  FrameMemory memory_;
  Alignment alignment_;
  Talkers talkers_;
  Order names_ = kSameOrder;
  MoveEvidence evidence_;
  Arrivals arrivals_;
  Convolver convolver_;
  FilterDesign design_;
  LiveMask mask_;
  Stft shortStft_;
  Noise noise_;
  double pace_;  // The cost that a second of sound allows.
  double credit_ = 0;

  Rows<float> input_;  // The frame being filled.
  Index filled_ = 0;
  bool hasHeard_ = false;
  Rows<float> frame_;  // The frame being taken in.
  Spectra spectra_;
  Spectra shortSpectra_;
  bool isTakingIn_ = false;
  Index intakeStep_ = 0;
  Index slot_ = 0;
  bool hasMoved_ = false;

  std::size_t task_ = 0;
  Index step_ = 0;
  Index cyclesDone_ = 0;
  Index cyclesOwed_ = 0;  // Each new frame earns some, so a pause changes nothing.
  bool hasFilters_ = false;
  Rows<float> weights_;
};

}  // namespace lf
