#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grounding/claims/objections.h"
#include "inference/embedder.h"
#include "retrieval/span.h"

namespace ibid::claims {

// What an answer may rest on.
struct Basis {
  std::vector<Span> sources;
  std::vector<std::string> connections;  // Typed links, each as a statement.
  std::string question;
  // May be null, or give nothing: then meaning is judged by words alone.
  std::function<std::vector<Embedding>(std::span<const std::string> texts)> embed;
};

struct Verdict {
  enum class Kind {
    no_claim,  // A lead-in, a courtesy, a question, or too few words to check.
    declines,  // "The notes do not say."
    supported,
    plausible,  // Nothing speaks against it, but it is too far from the notes to be given a marker.
    contradicted,  // It is about something in the notes, and differs from them.
    unfounded,     // Nothing like it was read.
  };
  struct Sentence {
    std::size_t source;
    Range range;
  };

  Kind kind = Kind::no_claim;
  std::string reason;
  std::vector<Sentence> sentences;  // Those that support it, or the one that says otherwise.
};

// Holds the sentences of an answer against the sources, with no chat model. See docs/claims.md.
class Support {
 public:
  explicit Support(Basis basis);

  // `cited` counts sources from 0. Others are tried if those do not support it. A row of a table
  // comes with its header.
  Verdict check(std::string_view sentence, std::span<const std::size_t> cited,
                std::string_view header = {}) const;

  std::size_t source_count() const { return basis_.sources.size(); }
  // Whether a source has these very characters.
  bool quotes(std::string_view text) const;

 private:
  struct Unit : Wording {
    std::optional<std::size_t> source;  // None for a connection.
    Range range;
  };
  struct Reading;

  void add_source(std::size_t source);
  void settle_names(Wording& wording) const;
  Reading read_against(const Wording& claim, std::span<const std::size_t> sources) const;
  std::optional<float> likeness(const Wording& claim, const Reading& reading) const;
  std::optional<Objection> to_new_word(const Wording& claim, const Grounds& grounds) const;
  Verdict judge(const Wording& claim, const Reading& reading) const;

  Basis basis_;
  std::vector<std::string> texts_;
  std::vector<Unit> units_;
  std::vector<std::string> names_;  // Sorted: what the sources write with a capital anywhere.
  Wording granted_;
};

}  // namespace ibid::claims
