#include "base/credentials.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/format.h"
#include "base/json.h"

namespace ibid {
namespace {

// Credentials are made here, so that none stands in the source for a scanner to find.
class Maker {
 public:
  explicit Maker(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string of(std::string_view alphabet, std::size_t length) {
    std::string text;
    while (text.size() < length) text += alphabet[below(alphabet.size())];
    return text;
  }
  std::string mixed(std::size_t length) {
    return "7" + of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", length - 1);
  }

  // The secret, and the text around it.
  std::pair<std::string, std::string> credential() {
    const std::string secret = mixed(48);
    const std::string hex = "1" + of("0123456789abcdef", 31);
    const std::string caps = of("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16);
    const std::string pass = of("abcdefgh", 6) + "!4";
    const std::string pem = "PRIVATE KEY-----\n" + mixed(64) + "\n" + secret + "==\n";
    const std::vector<std::pair<std::string, std::string>> all = {
        {secret, "sk-ant-api03-" + secret},
        {hex, "sk-" + hex},
        {secret, "ghp_" + secret},
        {secret, "xoxb-1234-" + secret},
        {secret, "https://example.org/x?key=AIza" + secret + "&a=b"},
        {caps, "AKIA" + caps},
        {secret, "eyJ" + mixed(20) + ".eyJ" + mixed(20) + "." + secret},
        {secret, "Authorization: Bearer " + secret},
        {pass, "postgres://app:" + pass + "@db.example.org/app"},
        {pass, "**Password:** " + pass},
        {pass, "DB_PASSWORD=" + pass},
        {hex, R"("client_secret": ")" + hex + '"'},
        {hex, "API key: `" + hex + "`"},
        {secret, "aws_secret_access_key = " + secret},
        {secret, "-----BEGIN OPENSSH " + pem + "-----END OPENSSH PRIVATE KEY-----"},
        {secret, "-----BEGIN RSA " + pem},
    };
    return all[below(all.size())];
  }

 private:
  std::mt19937 random_;
};

TEST(Credentials, AreMaskedWhereverTheyStandAndComeBackWhole) {
  const std::vector<std::string> gaps = {"\n", " ", "\n\n- ", " (é) ", "\t", "\r\nSee: ", " 日本 "};
  for (unsigned seed = 0; seed < 300; ++seed) {
    Maker maker(seed);
    std::string text;
    std::vector<std::string> secrets;
    for (std::size_t left = 1 + maker.below(4); left > 0; --left) {
      auto [secret, around] = maker.credential();
      text += "Kept" + gaps[maker.below(gaps.size())] + around + gaps[maker.below(gaps.size())];
      secrets.push_back(std::move(secret));
    }
    SCOPED_TRACE(text);
    const std::string masked = mask_credentials(text);
    const std::string in_json = mask_credentials(json_text({{"text", text}}));
    for (const std::string& secret : secrets) {
      ASSERT_FALSE(masked.contains(secret)) << masked;
      ASSERT_FALSE(in_json.contains(secret)) << in_json;
    }
    ASSERT_TRUE(Json::accept(in_json)) << in_json;
    ASSERT_EQ(find_masks(masked).size(), secrets.size()) << masked;
    ASSERT_EQ(mask_credentials(masked), masked);
    ASSERT_EQ(unmask_credentials(masked, text), text);
    ASSERT_EQ(unmask_credentials(masked, "Another note."), masked);
  }
}

TEST(Credentials, NoCutLeavesAPartOfOneInTheClear) {
  constexpr std::size_t kTelling = 6;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Maker maker(seed);
    auto [secret, around] = maker.credential();
    if (seed % 4 == 0) {
      const std::string line_end = maker.below(2) == 0 ? "\n" : "\\n";
      for (secret.clear(); secret.size() < 1600;) secret += maker.mixed(50) + line_end;
      around =
          formatted("-----BEGIN PRIVATE KEY-----{}{}-----END PRIVATE KEY-----", line_end, secret);
    }
    const std::string text = "Kept before.\nSee " + around + "\nKept after.";
    const std::size_t start = maker.below(text.size());
    const std::string_view part = std::string_view(text).substr(start, 1 + maker.below(200));
    const std::string sent = mask_credentials(without_cut_credentials(text, part));
    for (std::size_t at = 0; at + kTelling <= secret.size(); ++at) {
      ASSERT_FALSE(sent.contains(secret.substr(at, kTelling))) << text << "\ngave\n" << sent;
    }
    ASSERT_TRUE(sent.contains("Kept after") || !part.contains("Kept after"));
    ASSERT_TRUE(sent.contains("Kept before") || !part.contains("Kept before"));
  }
}

TEST(Credentials, TheLinesOfAKeyAreToldWithoutItsFirst) {
  Maker maker(1);
  const std::string lines = "+/" + maker.mixed(62) + "\n" + maker.mixed(64) + "\nc2hvcnQ=\n";
  EXPECT_EQ(find_credentials(lines + "-----END RSA PRIVATE KEY-----").size(), 3U);
  EXPECT_TRUE(find_credentials("-----BEGIN CERTIFICATE-----\n" + lines).empty());
}

TEST(Credentials, AreNotSeenInOrdinaryText) {
  for (const std::string_view text : {
           "Reset the password: follow the steps below.",
           "password: ${DB_PASSWORD}",
           "password = read_password(path)",
           "Password: [[Where the passwords are]]",
           "See sk-learn-pipelines-for-2024-beginners and task-0123456789abcdef0123456789.",
           "commit 3f786850e387550fdab836ed7e6dc881de23001b",
           "id 123e4567-e89b-12d3-a456-426614174000",
           "max_token: 4096, token: the smallest unit of text",
           "Bearer bonds and Basic understanding-of-everything",
           "https://example.org:8443/a@b and git@example.org:team/repo.git",
           "-----BEGIN PUBLIC KEY-----\nMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE\n",
           R"({"password": 12345678, "token": null})",
       }) {
    EXPECT_EQ(mask_credentials(text), text);
  }
}

TEST(Credentials, AnyTextSurvivesTheRoundTrip) {
  const std::vector<std::string> pieces = {
      "password", "BEGIN", " PRIVATE KEY", "-----", "END ", ":", "=",  "\"",      "\\", "\\n", " ",
      "://",      "@",     "sk-",          "\n",    "\xff", ".", "a1", "Bearer ", "'",  "[",   "]"};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Maker maker(seed);
    std::string text;
    for (std::size_t left = maker.below(30); left > 0; --left) {
      text += maker.below(6) == 0 ? maker.mixed(1 + maker.below(30))
                                  : pieces[maker.below(pieces.size())];
    }
    ASSERT_EQ(unmask_credentials(mask_credentials(text), text), text) << seed;
  }
}

}  // namespace
}  // namespace ibid
