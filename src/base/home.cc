#include "base/home.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"

namespace ibid {
namespace {

Home platform_home() {
#ifdef __APPLE__
  const Path data = user_folder() / "Library/Application Support/ibid";
  const Path cache = user_folder() / "Library/Caches/ibid";
  const Path runtime = data / "runtime";
#else
  const auto xdg = [](const char* variable, const char* usual) {
    const auto chosen = environment(variable);
    return (chosen ? Path(*chosen) : user_folder() / usual) / "ibid";
  };
  const Path data = xdg("XDG_DATA_HOME", ".local/share");
  const Path cache = xdg("XDG_CACHE_HOME", ".cache");
  const Path runtime = xdg("XDG_STATE_HOME", ".local/state");
#endif
  return {
      .data = data, .indexes = cache / "indexes", .models = data / "models", .runtime = runtime};
}

}  // namespace

Home Home::under(const Path& root) {
  return {.data = root / "data",
          .indexes = root / "indexes",
          .models = root / "models",
          .runtime = root / "runtime"};
}

Home Home::from_environment() {
  const auto root = environment("IBID_HOME");
  Home home = root ? under(std::filesystem::absolute(*root)) : platform_home();
  if (const auto models = environment("IBID_MODELS")) {
    home.models = std::filesystem::absolute(*models);
  }
  home.offline = environment("IBID_OFFLINE").value_or("0") != "0";
  return home;
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

Path user_folder() {
  if (const auto home = environment("HOME")) return *home;
  if (const passwd* user = getpwuid(getuid())) return user->pw_dir;
  fail(Fault::not_found, "cannot find your home folder; set HOME or IBID_HOME");
}

std::string_view version() { return IBID_VERSION; }

}  // namespace ibid
