#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "insight/queries/tables.h"
#include "tools/reading/calculator.h"
#include "tools/reading/line_matcher.h"

namespace ibid {
namespace {

std::string drawn(std::mt19937& random, std::span<const std::string_view> pieces, int most) {
  std::string text;
  for (auto left = random() % most; left > 0; --left) text += pieces[random() % pieces.size()];
  return text;
}

TEST(Calculator, Calculates) {
  const std::pair<const char*, const char*> cases[] = {
      {"2 + 3 * 4", "14"},
      {"-2^2", "-4"},
      {"2 ** 3 ** 2", "512"},
      {"10 - 4 - 3", "3"},
      {"1,200.5 × 2", "2401"},
      {"max(1,200, 3)", "200"},
      {"200 + 10%", "220"},
      {"15% of 80", "12"},
      {"7 % 4", "3"},
      {"round(2.675, 2)", "2.68"},
      {"1/3", "0.333333333333333"},
      {"1.5e3 + sqrt(16)", "1504"},
      {"2024-02-28 + 2 days", "Friday 2024-03-01"},
      {"2026-03-04 - 2 weeks", "Wednesday 2026-02-18"},
      {"2026-03-04 - 2025-03-04", "365"},
  };
  for (const auto& [text, result] : cases) EXPECT_EQ(calculated(text), result) << text;
  for (const char* text : {"", "1/0", "2 +", "(1", "1 2", "sqrt(-1)", "9^9^9", "f(1)", "2026-02-30",
                           "2026-03-04 * 2", "2026-03-04 + 2026-03-04", "2026-03-04 + 1e30"}) {
    EXPECT_THROW(calculated(text), Error) << text;
  }
  EXPECT_THROW(calculated(std::string(900, '(') + '1' + std::string(900, ')')), Error);
}

TEST(Calculator, AnswersOrRefusesAnyText) {
  constexpr std::string_view kPieces[] = {"1", "25", ".", ",",    "e",    "+",
                                          "-", "*",  "/", "^",    "%",    "(",
                                          ")", " ",  "é", "sum(", "days", "2026-03-04"};
  std::mt19937 random(1);
  int answered = 0;
  for (int i = 0; i < 5'000; ++i) {
    try {
      answered += calculated(drawn(random, kPieces, 8)).empty() ? 0 : 1;
    } catch (const Error& error) {
      ASSERT_EQ(error.fault(), Fault::usage);
    }
  }
  EXPECT_GT(answered, 100);
}

TEST(Amounts, AreReadAsWritten) {
  const std::pair<const char*, double> cases[] = {
      {"$1,200.50", 1200.5}, {"1.200,50 €", 1200.5}, {"(30)", -30},          {"-$4", -4},
      {"12,5", 12.5},        {"1 000 kg", 1000},     {"1.234.567", 1234567}, {".5", 0.5}};
  for (const auto& [cell, number] : cases) {
    EXPECT_EQ(amount_in(cell).value_or(Amount()).number, number) << cell;
  }
  for (const char* cell : {"", "n/a", "2026-03-04", "3 of 4", "12:30", "1.2.3"}) {
    EXPECT_FALSE(amount_in(cell)) << cell;
  }
}

TEST(LineMatcher, BothEnginesFindTheSame) {
  constexpr std::string_view kPieces[] = {"a", "A", "b", "é", "😀", " ", "\n", "\r\n", "\r"};
  std::mt19937 random(2);
  const auto deadline = Clock::now() + std::chrono::hours(1);
  for (int i = 0; i < 2'000; ++i) {
    const std::string text = drawn(random, kPieces, 40);
    const std::string wanted = "a" + drawn(random, std::span(kPieces).first(6), 3);
    const auto plain = LineMatcher({wanted, false, true}, deadline, {}).matches(text);
    const auto regex = LineMatcher({wanted, true, true}, deadline, {}).matches(text);
    ASSERT_EQ(plain.empty(), !text.contains(wanted));
    ASSERT_EQ(plain.size(), regex.size()) << text;
    for (std::size_t n = 0; n < plain.size(); ++n) {
      ASSERT_EQ(text.substr(regex[n].range.start, regex[n].range.size()), wanted);
      ASSERT_EQ(plain[n].lines, regex[n].lines);
    }
  }
}

}  // namespace
}  // namespace ibid
