#include "chat/history.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"

namespace ibid {
namespace {

using Exchanges = std::span<const Exchange>;

// Whatever the context: a model on this machine takes seconds to read a few thousand bytes.
constexpr std::size_t kMaxLocalBytes = 6000;
constexpr std::size_t kMaxRemoteBytes = 40'000;
constexpr std::size_t kMaxSummaryBytes = 1200;
constexpr std::size_t kFraming = 24;
// An exchange says nothing in fewer bytes.
constexpr std::size_t kShortest = 150;
// Fewer exchanges than this are shortened instead, which costs no request.
constexpr std::size_t kSmallestBatch = 4;
// A longer backlog is worked off over the next questions.
constexpr int kMaxBatches = 4;

std::size_t size_of(const Exchange& exchange) {
  return exchange.question.size() + exchange.answer.size() + kFraming;
}

std::size_t newest_that_fit(Exchanges exchanges, std::size_t room) {
  std::size_t count = 0;
  for (const Exchange& exchange : std::views::reverse(exchanges)) {
    if (size_of(exchange) > room) break;
    room -= size_of(exchange);
    ++count;
  }
  return count;
}

std::string cut_to(const std::string& text, std::size_t bytes) {
  constexpr std::string_view kCut = "…";
  if (text.size() <= bytes) return text;
  return std::string(clip(text, bytes - kCut.size())).append(kCut);
}

// `room` is at least kShortest.
Exchange shortened(const Exchange& exchange, std::size_t room) {
  if (size_of(exchange) <= room) return exchange;
  room -= kFraming;
  std::string question = cut_to(exchange.question, room / 2);
  std::string answer = cut_to(exchange.answer, room - question.size());
  return {std::move(question), std::move(answer)};
}

// The newest may have half the room, and the others share what it leaves.
std::vector<Exchange> fitted(Exchanges exchanges, std::size_t room) {
  const std::size_t whole = newest_that_fit(exchanges, room);
  if (whole == exchanges.size() || whole > kSmallestBatch) {
    return std::ranges::to<std::vector>(exchanges.last(whole));
  }
  const std::size_t count = std::min({exchanges.size(), 2 * kSmallestBatch, room / 2 / kShortest});
  std::vector<Exchange> kept;
  for (const Exchange& exchange : std::views::reverse(exchanges.last(count))) {
    const std::size_t left = count - kept.size();
    kept.push_back(shortened(exchange, room / (kept.empty() && left > 1 ? 2 : left)));
    room -= size_of(kept.back());
  }
  std::ranges::reverse(kept);
  return kept;
}

struct Summariser {
  ChatModel& model;
  std::size_t batch_bytes;
  std::size_t summary_bytes;
  const EventSink& on_event;
  const std::stop_token& stop;

  // Takes in as many more of `older` as fit in one request.
  Summary extend(const Summary& summary, Exchanges older) const {
    const std::size_t each = std::max(batch_bytes / kSmallestBatch, kShortest);
    std::vector<Exchange> batch;
    std::size_t size = 0;
    for (const Exchange& exchange : older.subspan(summary.exchanges)) {
      Exchange part = shortened(exchange, each);
      size += size_of(part);
      if (size > batch_bytes && !batch.empty()) break;
      batch.push_back(std::move(part));
    }
    const std::size_t covered = summary.exchanges + batch.size();
    on_event({Event::Kind::status,
              formatted("Summarising earlier turns ({} of {})", covered, older.size())});
    const Reply reply = model.stream(
        summary_request(clip(summary.text, summary_bytes), batch, summary_bytes),
        [](const Delta&) {}, stop);
    on_event({.kind = Event::Kind::usage, .usage = reply.usage});
    const std::string_view text = trim(reply.message.text);
    if (text.empty()) fail(Fault::unavailable, "{} wrote nothing", model.name());
    return {covered, std::string(clip(text, summary_bytes))};
  }
};

}  // namespace

std::vector<Exchange> recall(const History& history, ChatModel& model, const PromptBudget& budget,
                             std::size_t evidence_bytes, const EventSink& on_event,
                             const std::stop_token& stop) {
  const Exchanges all = history.exchanges;
  const std::size_t shared = budget.evidence + budget.history;
  const std::size_t most = model.is_local() ? kMaxLocalBytes : kMaxRemoteBytes;
  const std::size_t room = std::min(most, shared - std::min(shared, evidence_bytes));
  if (newest_that_fit(all, room) == all.size()) return history.exchanges;

  const std::size_t summary_bytes = std::min(kMaxSummaryBytes, room / 3);
  Summary summary = summary_bytes < kShortest ? Summary() : history.summary;
  const auto opening = [&] { return summary_exchange(clip(summary.text, summary_bytes)); };
  const auto room_left = [&] { return room - (summary.text.empty() ? 0 : size_of(opening())); };

  const Exchanges pending = all.subspan(summary.exchanges);
  const std::size_t recent = std::max<std::size_t>(newest_that_fit(pending, room / 4), 1);
  if (summary_bytes >= kShortest && pending.size() >= recent + kSmallestBatch &&
      newest_that_fit(pending, room_left()) < pending.size()) {
    // That request has no tools.
    const Summariser summariser{model, std::min(most, shared + budget.tools - summary_bytes),
                                summary_bytes, on_event, stop};
    const Exchanges older = all.first(all.size() - recent);
    try {
      for (int batch = 0; batch < kMaxBatches && summary.exchanges < older.size(); ++batch) {
        summary = summariser.extend(summary, older);
        history.keep_summary(summary);
        if (older.size() - summary.exchanges < kSmallestBatch) break;
      }
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      on_event({Event::Kind::notice,
                formatted("The earlier turns could not be summarised: {}", error.what())});
    }
  }

  std::vector<Exchange> told = fitted(all.subspan(summary.exchanges), room_left());
  if (const std::size_t lost = all.size() - summary.exchanges - told.size(); lost > 0) {
    on_event({Event::Kind::notice,
              formatted("The model has no room for {} this time; nothing is deleted.",
                        count_of(lost, "earlier turn"))});
  }
  if (!summary.text.empty()) told.insert(told.begin(), opening());
  return told;
}

}  // namespace ibid
