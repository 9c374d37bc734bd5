#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <thread>

#include "base/process.h"
#include "base/text.h"
#include "connectors/mcp_wire.h"
#include "connectors/server_spec.h"

namespace ibid::mcp {
namespace {

std::string awkward_text(std::mt19937& random) {
  constexpr std::array kPieces = {"a", " ", "'",  "\"", "\\",        "~/", "$HOME",
                                  "é", "*", "\n", "\t", "=?base64?", "?=", "-"};
  std::string text;
  for (auto count = random() % 6; count > 0; --count) text += kPieces.at(random() % kPieces.size());
  return text;
}

TEST(CommandLine, GivesItsWordsBack) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> words(random() % 4);
    for (std::string& word : words) word = awkward_text(random);
    ASSERT_EQ(words_of_command(command_line(words)), words);
  }
  EXPECT_THAT(words_of_command(R"( run "a \"b\" $C" d\ e )"),
              testing::ElementsAre("run", "a \"b\" $C", "d e"));
  EXPECT_ANY_THROW(words_of_command("run 'open"));
}

TEST(Header, CarriesAnyTextInPlainCharacters) {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = awkward_text(random);
    const std::string value = to_header(text);
    ASSERT_TRUE(std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; })) << value;
    ASSERT_EQ(from_header(trim(value)), text);
  }
  EXPECT_EQ(from_header("=?base64?!?="), std::nullopt);
}

TEST(LineReader, GivesTheSameLinesHoweverTheyArrive) {
  std::mt19937 random(3);
  std::vector<std::string> lines;
  std::string bytes;
  for (int count = 0; count < 200; ++count) {
    bytes += std::array{"\n", "\r\n", "\n\n"}.at(random() % 3);
    bytes += lines.emplace_back(1 + (random() % 3000), static_cast<char>('a' + (count % 26)));
  }
  Pipe pipe;
  const std::jthread writer([&, end = std::move(pipe.writing)] mutable {
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::string_view piece = rest.substr(0, 1 + (random() % 5000));
      write_all(end, piece, "the pipe");
      rest.remove_prefix(piece.size());
    }
    end = Descriptor();
  });
  LineReader reader(pipe.reading.get());
  std::vector<std::string> read;
  while (auto line = reader.next({})) read.push_back(*std::move(line));
  EXPECT_EQ(read, lines);
}

}  // namespace
}  // namespace ibid::mcp
