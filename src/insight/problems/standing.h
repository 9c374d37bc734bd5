#pragma once

#include "insight/cache.h"
#include "insight/facts/contradictions.h"
#include "llm/model.h"
#include "store/settings.h"
#include "vault/change_set.h"

// Which of the rules' contradictions are shown: the user may dismiss one, and a model may confirm
// one that is doubtful.
namespace ibid {

struct StandingContradictions {
  std::vector<Contradiction> pairs;  // A doubtful one has been confirmed by the model.
  std::vector<Contradiction> dismissed;
  std::size_t unread_notes = 0;
};

// Use this, and not find_contradictions(), for what a user or a model is told. Empty if the
// settings have contradictions off. Runs no model. With a `cache`, the whole vault is compared only
// once for each of its states.
StandingContradictions standing_contradictions(Index& index, const WritableVault& vault,
                                               const Settings& settings, ContradictionSearch search,
                                               const Monitor& monitor = {},
                                               InsightCache* cache = nullptr);

// For a list: leaves one of the pairs that have the same notes, subject and values.
void drop_repeats(std::vector<Contradiction>& pairs);

// Eight digits that tell it from the same statements in other notes.
std::string id_of(const Contradiction& pair);
// "Billing database (backups kept)".
std::string matter_of(const Contradiction& pair);

// The text of kArrangementPath, in which dismissals outlive the index and can be undone.
std::string with_dismissal(std::string_view arrangement, const Contradiction& pair, bool dismissed);

inline constexpr std::string_view kPairReadings = "contradiction-model";

struct PairTally {
  std::size_t read = 0;
  std::size_t doubtful = 0;
};
PairTally tally_of_pairs(Index& index);

// Has the model read each doubtful pair that it has not read yet, and stores each verdict as it
// comes. `open_model` is called only if there is one. Throws Fault::unavailable, having stored no
// verdict, for a model that misjudges pairs whose answer is known.
void read_doubtful_pairs(Index& index, const ContradictionSearch& search,
                         const std::function<std::unique_ptr<ChatModel>()>& open_model,
                         const Monitor& monitor);

}  // namespace ibid
