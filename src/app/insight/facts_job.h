#pragma once

#include "app/insight/upkeep.h"
#include "insight/facts/contradictions.h"

namespace ibid {

inline UpkeepJob facts_job() {
  return {.name = kFactsStore,
          .label = "Facts",
          .setting = &setting::kContradictions,
          .advance = [](OpenVault& vault,
                        const Monitor& monitor) { read_facts(vault.index(), monitor); },
          .tally = [](OpenVault& vault) -> UpkeepJob::Tally {
            const std::size_t notes = vault.index().snapshot()->totals().notes;
            return {notes - std::min(notes, notes_with_unread_facts(vault.index())), notes};
          }};
}

}  // namespace ibid
