#include "base/credentials.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/format.h"
#include "base/hash.h"
#include "base/text.h"

namespace ibid {
namespace {

using Text = std::string_view;

constexpr Text kMaskStart = "[masked credential ";
constexpr std::size_t kTagDigits = 6;
constexpr std::size_t kLongestName = 64;
constexpr std::size_t kLongestLogin = 200;
constexpr std::size_t kLongestValue = 4000;
constexpr std::size_t kLongestKey = 16'000;

// What an issuer's tokens start with, and the least that follows.
struct Issuer {
  Text prefix;
  std::size_t least;
};
constexpr std::array<Issuer, 34> kIssuers = {{
    {"sk-", 20},      {"sk_live_", 16},
    {"sk_test_", 16}, {"rk_live_", 16},
    {"whsec_", 24},   {"xai-", 32},
    {"gsk_", 32},     {"pplx-", 32},
    {"hf_", 30},      {"r8_", 30},
    {"ghp_", 30},     {"gho_", 30},
    {"ghu_", 30},     {"ghs_", 30},
    {"ghr_", 30},     {"glpat-", 20},
    {"npm_", 36},     {"github_pat_", 30},
    {"pypi-", 50},    {"dckr_pat_", 20},
    {"xoxb-", 20},    {"xoxp-", 20},
    {"xoxa-", 20},    {"xapp-", 20},
    {"AIza", 35},     {"GOCSPX-", 20},
    {"ya29.", 30},    {"dop_v1_", 40},
    {"shpat_", 32},   {"hvs.", 24},
    {"lin_api_", 32}, {"ntn_", 40},
    {"SG.", 60},      {"AGE-SECRET-KEY-", 50},
}};
// How the name of a setting that holds one ends, without its separators.
constexpr std::array<Text, 10> kPasswordNames = {"password",   "passwd",    "passphrase", "apikey",
                                                 "secret",     "secretkey", "accesskey",  "token",
                                                 "privatekey", "accountkey"};

bool is_name_char(char c) { return is_alnum(c) || c == '_' || c == '-'; }
bool is_token_char(char c) { return is_name_char(c) || c == '.'; }
bool is_base64(char c) { return is_alnum(c) || c == '+' || c == '/' || c == '='; }
bool is_letter(char c) { return is_lower(c) || is_upper(c); }
bool is_value_char(char c) { return c > ' ' && is_ascii(c) && !Text("\"'`\\<>|").contains(c); }

Text run_of(Text text, bool (*belongs)(char)) {
  return text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
}

Text without_ending(Text text, Text marks) {
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

// "sk-learn-pipelines-for-2024-beginners" is words; a random text has a long unbroken stretch.
bool looks_random(Text text) {
  constexpr std::size_t kStretch = 12;
  if (std::ranges::any_of(text, is_upper) && std::ranges::any_of(text, is_lower) &&
      std::ranges::count_if(text, is_upper) * 5 >= std::ssize(text)) {
    return true;
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    const Text stretch = run_of(text.substr(at), is_alnum);
    if (stretch.size() >= kStretch && std::ranges::any_of(stretch, is_digit)) return true;
    at += stretch.size();
  }
  return false;
}

// Each of these returns a credential that starts at or just after a word, or nothing.
Text issued_token(Text word) {
  word = without_ending(word, ".");
  if (word.starts_with("eyJ") && std::ranges::count(word, '.') >= 2 && word.size() >= 40) {
    return word;
  }
  if (const Text id = run_of(word, is_alnum); (id.starts_with("AKIA") || id.starts_with("ASIA")) &&
                                              id.size() == 20 &&
                                              std::ranges::none_of(id, is_lower)) {
    return id;
  }
  for (const auto& [prefix, least] : kIssuers) {
    if (word.size() >= prefix.size() + least && word.starts_with(prefix) &&
        looks_random(word.substr(prefix.size()))) {
      return word;
    }
  }
  return {};
}

Text authorization(Text word, Text after) {
  if ((word != "Bearer" && word != "bearer" && word != "Basic") || !after.starts_with(' '))
    return {};
  const Text value = without_ending(
      run_of(after.substr(1), [](char c) { return is_token_char(c) || is_base64(c); }), ".");
  return value.size() >= 16 && looks_random(value) ? value : Text();
}

Text password_in_address(Text after) {
  if (!after.starts_with("://")) return {};
  const Text host =
      run_of(after.substr(3, kLongestLogin), [](char c) { return is_value_char(c) && c != '/'; });
  const std::size_t colon = host.find(':');
  const std::size_t at = host.rfind('@');
  if (at == Text::npos || colon > at) return {};
  const Text password = host.substr(colon + 1, at - colon - 1);
  return password.starts_with('$') || password.starts_with('{') ? Text() : password;
}

// `password: hunter2!`, `**API key**: …`, `"client_secret": "…"`, `DB_PASSWORD=…`.
Text value_of_setting(Text word, Text word_before, Text after) {
  const Text gap =
      run_of(after.substr(0, 8), [](char c) { return Text(" \t\"'`*\\:=").contains(c); });
  if (word.size() > kLongestName || (!gap.contains(':') && !gap.contains('='))) return {};
  std::string name = ascii_lower(word);
  if (name == "key") name.insert(0, ascii_lower(word_before.substr(0, kLongestName)));
  std::erase_if(name, [](char c) { return !is_alnum(c); });
  if (std::ranges::none_of(kPasswordNames, [&](Text ending) { return name.ends_with(ending); })) {
    return {};
  }
  const bool is_quoted = Text("\"'`").contains(gap.back());
  Text value = run_of(after.substr(gap.size(), kLongestValue), is_value_char);
  if (!is_quoted) value = without_ending(value, ".,;)]}*");
  // A reference to a variable, a link or a call is no secret.
  if (value.empty() || Text("$%{[(/~").contains(value.front()) || value.contains("://") ||
      (!is_quoted && (value.contains('(') || value.contains('[')))) {
    return {};
  }
  if (!name.contains("pass")) return value.size() >= 16 && looks_random(value) ? value : Text();
  // After a colon, a plain word is as likely the start of a sentence.
  const bool is_word = std::ranges::all_of(
      value, [](char c) { return is_letter(c) || c == '-' || c == '.' || c == '_'; });
  const Text rest = after.substr(gap.size() + value.size());
  const bool stands_alone = rest.empty() || rest.front() == '\n' || rest.front() == '\r';
  const bool is_set = is_quoted || gap == "=" || (stands_alone && value.size() >= 12);
  const bool is_number = gap.contains('"') && !is_quoted;  // In JSON, where a mask cannot stand.
  return value.size() >= 6 && (is_set || !is_word) && !is_number ? value : Text();
}

// The lines of a private key, even if an excerpt cuts them short. `after` follows "BEGIN".
Text private_key(Text after) {
  constexpr std::size_t kShortestLine = 16;
  const std::size_t dashes = after.substr(0, kLongestName).find("-----");
  if (dashes == Text::npos || !after.substr(0, dashes).contains("PRIVATE KEY")) return {};
  after = after.substr(dashes + 5, kLongestKey);
  const Text block = run_of(after.substr(0, after.find("BEGIN ")), [](char c) {
    return is_base64(c) || is_space(c) || Text("\\:,->.()").contains(c);
  });
  std::size_t end = block.find("-----END ");
  if (end == Text::npos) {
    end = 0;
    for (std::size_t at = 0; at < block.size(); ++at) {
      const Text line = run_of(block.substr(at), is_base64);
      if (line.size() >= kShortestLine) end = at + line.size();
      if (line.size() > 1 && line.size() < kShortestLine && end > 0) break;
      at += line.size();
    }
  }
  return trim(without_ending(block.substr(0, end), "\\"));
}

bool opens_public_block(Text after) {
  const Text label = after.substr(0, kLongestName);
  return label.contains("-----") && !label.substr(0, label.find("-----")).contains("PRIVATE");
}

// A line of a private key whose first line is not there, as in a diff or a passage: random base64
// of a width that key files have, or what stands just before a key's end.
Text line_of_key(Text text) {
  constexpr std::array<std::size_t, 3> kWidths = {64, 70, 76};
  const Text line = run_of(text.substr(0, kWidths.back() + 1), is_base64);
  const Text after = text.substr(line.size(), kLongestName);
  if (line.empty() || (!after.empty() && !is_space(after.front()) && after.front() != '\\')) {
    return {};
  }
  const Text next = after.substr(
      run_of(after, [](char c) { return is_space(c) || Text("\\rn>").contains(c); }).size());
  if (next.starts_with("-----END ") && next.contains("PRIVATE KEY")) return line;
  const auto has_many = [&](bool (*of_kind)(char)) {
    return std::ranges::count_if(line, of_kind) * 6 >= std::ssize(line);
  };
  return std::ranges::contains(kWidths, line.size()) && has_many(is_upper) && has_many(is_lower) &&
                 std::ranges::any_of(line, is_digit)
             ? line
             : Text();
}

std::string mask_of(Text credential) {
  // With a known seed, a weak password could be guessed from its mask.
  static const std::uint64_t kSeed = hash64(random_id());
  return formatted("{}{:06x}]", kMaskStart, hash64(credential, kSeed) & 0xFFFFFFU);
}

template <typename Replacement>
std::string replaced(Text text, const std::vector<Text>& parts, Replacement replacement) {
  std::string result;
  std::size_t done = 0;
  for (const Text part : parts) {
    const std::size_t start = part.begin() - text.begin();
    result.append(text.substr(done, start - done)).append(replacement(part));
    done = start + part.size();
  }
  return result.append(text.substr(done));
}

struct Named {
  const char* start;  // Of the words without which it is not recognised.
  Text secret;
};

std::vector<Named> named_credentials(Text text) {
  std::vector<Named> found;
  Text word_before = text.substr(0, 0);
  bool is_public = false;  // Within a certificate or the like.
  bool follows_gap = true;
  for (std::size_t at = 0; at < text.size();) {
    // In JSON text, the letter of "\n" is no part of the next word.
    if (text[at] == '\\' && at + 1 < text.size() && Text("nrt\\").contains(text[at + 1])) {
      at += 2;
      follows_gap = true;
      continue;
    }
    const Text word = is_alnum(text[at]) ? run_of(text.substr(at), is_token_char) : Text();
    const Text after = text.substr(at + word.size());
    Text secret = issued_token(word);
    if (word == "BEGIN") secret = private_key(after);
    if (word == "BEGIN" || word == "END") is_public = word == "BEGIN" && opens_public_block(after);
    if (secret.empty() && follows_gap && !is_public) secret = line_of_key(text.substr(at));
    if (secret.empty()) secret = authorization(word, after);
    if (secret.empty() && !word.empty()) secret = password_in_address(after);
    if (secret.empty() && !word.empty()) secret = value_of_setting(word, word_before, after);
    follows_gap = word.empty() && secret.empty() && is_space(text[at]);
    if (!secret.empty()) {
      found.push_back({ascii_lower(word) == "key" ? word_before.data() : &text[at], secret});
    }
    at = secret.empty() ? at + std::max<std::size_t>(word.size(), 1)
                        : secret.data() + secret.size() - text.data();
    if (!word.empty()) word_before = word;
  }
  return found;
}

// The one that a cut before `text[at]` would part, or part from its name.
std::optional<Named> credential_across(Text text, std::size_t at) {
  constexpr Text kKeyStart = "-----BEGIN ";
  const auto around = [&](std::size_t before, std::size_t after) {
    before = std::min(before, at);
    return text.substr(at - before, before + after);
  };
  const Text back = around(kLongestValue + kLongestLogin, 0);
  const Text forth = around(0, kLongestValue + kLongestLogin);
  std::size_t before = back.size() - (back.rfind('\n') + 1);
  std::size_t after = std::min(forth.find('\n'), forth.size());
  // Only a private key has several lines.
  const Text far = around(kLongestKey + kLongestLogin, kKeyStart.size());
  if (const std::size_t key = far.rfind(kKeyStart); key != Text::npos) {
    before = std::max<std::size_t>(before, forth.data() - (far.data() + key));
    after = kLongestKey;
  }
  for (const Named& one : named_credentials(around(before, after))) {
    if (one.start < forth.data() && forth.data() < one.secret.data() + one.secret.size())
      return one;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Text> find_credentials(Text text) {
  std::vector<Text> found;
  for (const Named& one : named_credentials(text)) found.push_back(one.secret);
  return found;
}

Text without_cut_credentials(Text text, Text part) {
  constexpr std::size_t kMostAdded = 1200;
  const auto offset = [&](const char* place) -> std::size_t { return place - text.data(); };
  std::size_t start = offset(part.data());
  std::size_t end = start + part.size();
  if (const auto cut = credential_across(text, end); cut && offset(cut->secret.data()) < end) {
    end = offset(cut->secret.data()) + (cut->secret.size() > kMostAdded ? 0 : cut->secret.size());
  }
  if (const auto cut = credential_across(text, start); cut && offset(cut->secret.data()) < end) {
    start = cut->secret.size() > kMostAdded ? offset(cut->secret.data()) + cut->secret.size()
                                            : offset(cut->start);
  }
  return text.substr(start, std::max(start, end) - start);
}

std::string mask_credentials(Text text) { return replaced(text, find_credentials(text), mask_of); }

std::vector<Text> find_masks(Text text) {
  std::vector<Text> masks;
  for (auto at = text.find(kMaskStart); at != Text::npos; at = text.find(kMaskStart, at + 1)) {
    // One that a model has garbled is still no text to write.
    const Text longest = text.substr(at, kMaskStart.size() + kTagDigits + 1);
    const std::size_t end = longest.find(']');
    masks.push_back(longest.substr(0, end == Text::npos ? kMaskStart.size() : end + 1));
  }
  return masks;
}

std::string unmask_credentials(Text text, Text original) {
  const std::vector<Text> masks = find_masks(text);
  if (masks.empty()) return std::string(text);
  std::map<std::string, Text, std::less<>> credentials;
  for (const Text credential : find_credentials(original)) {
    const std::string mask = mask_of(credential);
    // Of two that share a mask, neither can be told.
    const auto [known, is_new] = credentials.try_emplace(mask, credential);
    if (known->second != credential) known->second = {};
  }
  return replaced(text, masks, [&](Text mask) {
    const auto known = credentials.find(mask);
    return known == credentials.end() || known->second.empty() ? mask : known->second;
  });
}

}  // namespace ibid
