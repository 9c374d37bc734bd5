#include "inference/calibration.h"

#include <array>
#include <numeric>

#include "base/error.h"

namespace ibid {
namespace {

struct Pair {
  const char* question;
  const char* passage;
};

constexpr std::array kPairs = std::to_array<Pair>({
    {"Why was the release postponed?",
     "Weekly sync. The load test still fails above 300 users, so we moved the launch to March. "
     "Support wants a week's notice, and the pricing page is ready."},
    {"how long should the dough rest",
     "Saturday loaf: 500 g flour, 350 g water, 10 g salt. Fold three times, leave it in the fridge "
     "overnight, and bake for 45 minutes in a covered pot."},
    {"What did the doctor say about my knee?",
     "Clinic visit. The scan shows a strained ligament, nothing torn. No running for six weeks; "
     "cycling is fine. Physiotherapy starts on Monday."},
    {"Where are we staying in Lisbon?",
     "Portugal trip. The flight lands at 14:10. Three nights at a guest house near the castle, "
     "breakfast included, then the train north to Porto."},
    {"how do I restore the database",
     "Backups run every night and are kept for thirty days. To recover, stop the service, load the "
     "latest dump into an empty Postgres instance and replay the log."},
    {"When is the rent due?",
     "The lease runs for two years. We pay 1,150 on the third of each month, heating included. The "
     "landlord holds a deposit and must give three months' notice."},
    {"What caused the fall of Rome?",
     "Reading notes, chapter nine. The author blames a shrinking tax base more than invasions: the "
     "western empire could no longer pay its armies, and the provinces drifted away."},
    {"which plants need shade",
     "Garden plan. Tomatoes and basil go along the south wall. Ferns and hostas scorch in full "
     "sun, so they belong under the apple tree. Water early in the morning."},
});

}  // namespace

float cosine(const Embedding& a, const Embedding& b) {
  const int dot = std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0);
  return static_cast<float>(dot) * a.scale * b.scale;
}

float measure_related_from(Embedder& embedder, const std::stop_token& stop) {
  std::vector<std::string> texts;
  texts.reserve(kPairs.size());
  for (const Pair& pair : kPairs) texts.emplace_back(pair.passage);
  const std::vector<Embedding> passages = embedder.embed_passages(texts, stop);
  float related = 0;
  float unrelated = 0;
  for (std::size_t i = 0; i < kPairs.size(); ++i) {
    const Embedding question = embedder.embed_query(kPairs[i].question);
    for (std::size_t j = 0; j < passages.size(); ++j) {
      (i == j ? related : unrelated) += cosine(question, passages[j]);
    }
  }
  related /= kPairs.size();
  unrelated /= kPairs.size() * (kPairs.size() - 1);
  if (related <= unrelated) fail(Fault::usage, "it does not tell related texts from others");
  return std::midpoint(unrelated, related);
}

}  // namespace ibid
