#include "jobs/machine.h"

#ifdef __APPLE__
#include <IOKit/ps/IOPowerSources.h>
#include <pthread/qos.h>
#else
#include <sys/resource.h>

#include <fstream>
#include <string>
#endif

namespace ibid {

#ifdef __APPLE__

bool on_battery(const Path&) {
  return IOPSGetTimeRemainingEstimate() != kIOPSTimeRemainingUnlimited;
}

void lower_thread_priority() { pthread_set_qos_class_self_np(QOS_CLASS_BACKGROUND, 0); }

#else

bool on_battery(const Path& power_supplies) {
  bool discharging = false;
  std::error_code none;
  for (const auto& supply : std::filesystem::directory_iterator(power_supplies, none)) {
    // A stream, because these files misstate their size and may fail to read.
    const auto attribute = [&](const char* name) {
      std::string value;
      std::ifstream(supply.path() / name) >> value;
      return value;
    };
    if (attribute("scope") == "Device") continue;
    if (attribute("type") == "Battery") {
      discharging = discharging || attribute("status") == "Discharging";
    } else if (attribute("online") == "1") {
      return false;
    }
  }
  return discharging;
}

// On Linux the nice value belongs to the thread.
void lower_thread_priority() { setpriority(PRIO_PROCESS, 0, 19); }

#endif

}  // namespace ibid
