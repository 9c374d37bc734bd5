#pragma once

#include <functional>
#include <memory>

#include "app/turns/research.h"
#include "store/conversations.h"

// From what the user chose for a question to what may be read for it.
namespace ibid {

// By id. Null for a vault that is not open.
using VaultFinder = std::function<std::shared_ptr<OpenVault>(std::string_view id)>;

inline constexpr std::size_t kMaxAttachmentBytes = 2'000'000;
inline constexpr std::size_t kMaxAttachedDocumentBytes = 20'000'000;
inline constexpr std::size_t kMaxAttachments = 10;

// A PDF, a Word file, or text under any name. Throws Fault::limit or Fault::usage with the reason.
std::shared_ptr<const Note> read_attachment(const TurnFiles::File& file);

// Reads the open and the chosen notes as they are now; one that is gone, ignored or off limits is
// left out with a notice. Throws if nothing is left. `find_vault` must keep its vaults alive.
Reach reach_of(const TurnRecord& turn, const TurnFiles& files, const VaultFinder& find_vault,
               const OffLimits& off_limits, const EventSink& on_event);

}  // namespace ibid
