#include "store/settings.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "store/preferences.h"

namespace ibid {

std::span<const Setting* const> all_settings() {
  using namespace setting;
  static constexpr std::array kFirst = {&kAi,
                                        &kVectors,
                                        &kLanguage,
                                        &kSearchModel,
                                        &kRerank,
                                        &kRewrite,
                                        &kContradictions,
                                        &kEarlierAnswers,
                                        &kTopics,
                                        &kContradictionModel,
                                        &kTopicSummaries,
                                        &kScanLanguages,
                                        &kChatModel,
                                        &kContextTokens,
                                        &kKeepLoaded,
                                        &kTimeout,
                                        &kAnswersFolder,
                                        &kMaxSteps,
                                        &kMaxCalls,
                                        &kMaxTaskTime,
                                        &kCardTime,
                                        &kKeepVersions,
                                        &kInbox,
                                        &kInstructions,
                                        &kStandBy,
                                        &kStallTime,
                                        &kRemoteOllama,
                                        &kWebSearch,
                                        &kSearxng,
                                        &kDictationModel,
                                        &kDictationLanguage};
  static const std::vector<const Setting*> all = [] {
    std::vector<const Setting*> list(kFirst.begin(), kFirst.end());
    for (const Preference& one : preferences()) {
      if (!std::ranges::contains(list, &one.setting)) list.push_back(&one.setting);
    }
    return list;
  }();
  return all;
}

const Setting& find_setting(std::string_view name) {
  std::vector<std::string> names;
  for (const Setting* setting : all_settings()) {
    if (setting->name == name) return *setting;
    names.emplace_back(setting->name);
  }
  fail(Fault::usage, "there is no setting \"{}\"; there are {}", name, join(names, ", "));
}

std::string Settings::text(const Setting& setting) const {
  return store_.setting(setting.name, vault_).value_or(std::string(setting.fallback));
}

int Settings::number(const Setting& setting) const { return std::stoi(text(setting)); }

void Settings::set(const Setting& setting, std::string_view value) {
  if (!setting.choices.empty() && !std::ranges::contains(split(setting.choices, '|'), value)) {
    fail(Fault::usage, "{} is one of {}", setting.name, setting.choices);
  }
  if (setting.most != 0) {
    int number = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
    if (error != std::errc() || end != value.end() || number < setting.least ||
        number > setting.most) {
      fail(Fault::usage, "{} is a whole number from {} to {}", setting.name, setting.least,
           setting.most);
    }
  }
  const Preference* preference = preference_named(setting.name);
  if (!vault_.empty() && preference != nullptr && preference->kind == Preference::Kind::view) {
    fail(Fault::usage, "{} is the same for all vaults; set it without naming one", setting.name);
  }
  store_.set_setting(setting.name, vault_, value);
}

void Settings::unset(const Setting& setting) { store_.unset_setting(setting.name, vault_); }

}  // namespace ibid
