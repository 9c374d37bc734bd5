#pragma once

#include <map>

#include "app/insight/insight_turn.h"
#include "insight/summaries/writer.h"

// What summaries and answers about the whole vault share.
namespace ibid {

// An answer that is made of points. Each sentence of a note gets one number.
class SummaryPage {
 public:
  explicit SummaryPage(const EventSink& on_event) : on_event_(on_event) {}

  void add(std::string_view markdown) { answer_.text += markdown; }
  // With its markers.
  void add(const SummaryPoint& point);
  void add_list(std::span<const SummaryPoint> points);
  void add_paragraphs(std::span<const SummaryPoint> points);

  // Tells what has been added since the last time.
  void show();
  // Before a model is sent these, so that the log of what is sent names them.
  void show_as_read(std::span<const Span> read) const;
  Answer finish(std::string model);

 private:
  const EventSink& on_event_;
  Answer answer_;
  std::map<std::tuple<std::string, std::string, std::uint32_t, std::uint32_t>, int> numbers_;
  std::size_t shown_ = 0;
};

// One that reports through the turn, and checks claims with the vault's search model if that is
// here. `vault` may be null.
SummaryWriter writer_for(const InsightTurn& turn, OpenVault* vault, ChatModel& model,
                         const SummaryLimits& limits);
void tell_dropped(const SummaryWriter& writer, const EventSink& on_event);

// So that the turn is withheld from a model, or erased, along with any of these notes.
void note_as_used(std::span<const NoteRef> notes, const EventSink& on_event);

}  // namespace ibid
