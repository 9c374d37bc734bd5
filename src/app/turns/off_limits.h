#pragma once

#include <memory>

#include "app/vaults/open_vault.h"

namespace ibid {

// Who is given the notes.
enum class Audience {
  user,         // An answer of quotes.
  local_model,  // One that runs on this machine.
  outside,      // A remote model or embedder, an external agent, or an MCP client.
};

// The one judge of which notes an audience must not be given: the memory note; for any model, those
// in the folder of a vault for which AI is off; and for the outside, the local-only ones and the
// saved answers that cite them. Letter case, symbolic links and the vault through which a note is
// reached make no difference.
//
// It remembers what it has seen on the disk, so make one for each turn or call. Copies share that,
// and are safe on many threads.
class OffLimits {
 public:
  OffLimits() = default;  // For the user.
  OffLimits(App& app, Audience audience);
  // The model's server is asked where it runs, but only once a local-only note is at stake. If it
  // cannot be reached, it counts as outside.
  OffLimits(App& app, const std::optional<ModelChoice>& model, std::stop_token stop = {});

  // Why the file or folder is closed, such as "it is local-only". The empty path is the vault.
  std::optional<std::string_view> reason(OpenVault& vault, std::string_view path) const;
  // The same for a note that may have changed since it was indexed.
  std::optional<std::string_view> reason(OpenVault& vault, const Note& note) const;
  bool covers(OpenVault& vault, std::string_view path) const {
    return reason(vault, path).has_value();
  }
  // Whether it covers anything there but the memory note. Ask this first after an index's update.
  bool overlaps(OpenVault& vault) const;
  // Whether it does so because of a local-only folder.
  bool keeps_local(OpenVault& vault) const;
  // Whether the memory note must stay out of prompts. It may hold what a local model has read.
  bool bars_memory(OpenVault& vault) const { return covers(vault, "") || keeps_local(vault); }

 private:
  class Judge;
  std::shared_ptr<Judge> judge_;
};

}  // namespace ibid
