#include "app/keeping/saved_answers.h"

#include <mutex>

#include "app/keeping/checks.h"

namespace ibid {

struct SavedAnswers::Memory {
  // By segment and path, which together name one version of a note.
  using Answers = std::map<std::pair<std::int64_t, std::string>, AnswerCheck>;

  Memory(App& app, OpenVault& vault) : judges(app, vault) {}

  void read_new_answers() {
    const std::shared_ptr<const Snapshot> snapshot = judges.snapshot();
    Answers live;
    for (const std::uint32_t note : snapshot->saved_answers()) {
      Answers::key_type key(snapshot->part_of(note).id, snapshot->path(note));
      if (auto known = answers.extract(key)) {
        live.insert(std::move(known));
      } else {
        AnswerCheck& check = live[std::move(key)] = read_answer(snapshot->read(note)->document);
        check.verdicts.resize(check.answer.citations.size());
      }
    }
    answers = std::move(live);
  }

  void judge_what_changed() {
    std::vector<Citation> citations;
    std::vector<Verdict*> outdated;
    for (auto& [key, check] : answers) {
      for (std::size_t i = 0; i < check.verdicts.size(); ++i) {
        if (judges.still_stands(check.answer.citations[i], check.verdicts[i])) continue;
        citations.push_back(check.answer.citations[i]);
        outdated.push_back(&check.verdicts[i]);
      }
    }
    auto next = outdated.begin();
    for (Verdict& verdict : judges.judge(citations)) {
      verdict.now.reset();  // It holds the whole source.
      **next++ = std::move(verdict);
    }
  }

  std::mutex updating;
  Judges judges;
  Answers answers;
  bool complete = false;

  std::mutex publishing;
  std::map<std::string, CheckState> states;
};

SavedAnswers::SavedAnswers(App& app, OpenVault& vault)
    : memory_(std::make_unique<Memory>(app, vault)) {}

SavedAnswers::~SavedAnswers() = default;

bool SavedAnswers::update() {
  const std::scoped_lock updating(memory_->updating);
  const bool was_complete = std::exchange(memory_->complete, false);
  if (memory_->judges.catch_up() || !was_complete) {
    memory_->read_new_answers();
    memory_->judge_what_changed();
  }
  memory_->complete = true;
  std::map<std::string, CheckState> states;
  for (const auto& [key, check] : memory_->answers) states[check.path] = check.state();
  const std::scoped_lock publishing(memory_->publishing);
  return std::exchange(memory_->states, states) != states;
}

std::map<std::string, CheckState> SavedAnswers::states() const {
  const std::scoped_lock publishing(memory_->publishing);
  return memory_->states;
}

}  // namespace ibid
