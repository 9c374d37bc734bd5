#include "index/stem.h"

#include <sqlite3.h>
#include <tsl/robin_set.h>

#include <algorithm>

#include "base/error.h"
#include "base/sqlite.h"
#include "base/text.h"

namespace ibid {
namespace {

// SQLite's Porter stemmer, which only a connection hands out.
class Porter {
 public:
  Porter() {
    fts5_api* api = nullptr;
    Statement query = database_.prepare("SELECT fts5(?)");
    sqlite3_bind_pointer(query.handle(), 1, static_cast<void*>(&api), "fts5_api_ptr", nullptr);
    query.next();
    void* context = nullptr;
    const char* splitter = "ascii";
    if (api->xFindTokenizer(api, "porter", &context, &methods_) != SQLITE_OK ||
        methods_.xCreate(context, &splitter, 1, &stemmer_) != SQLITE_OK) {
      fail(Fault::io, "this build of SQLite has no Porter stemmer");
    }
  }
  Porter(const Porter&) = delete;
  Porter& operator=(const Porter&) = delete;
  ~Porter() { methods_.xDelete(stemmer_); }

  std::string operator()(std::string_view word) const {
    std::string stem;
    methods_.xTokenize(stemmer_, &stem, 0, word.data(), static_cast<int>(word.size()),
                       [](void* result, int, const char* text, int size, int, int) {
                         static_cast<std::string*>(result)->assign(text, size);
                         return SQLITE_OK;
                       });
    return stem;
  }

 private:
  Database database_{":memory:"};
  fts5_tokenizer methods_{};
  Fts5Tokenizer* stemmer_ = nullptr;
};

using WordList = std::vector<std::string_view>;

// Lists hold folded forms, longest first. Both scripts take two bytes a letter.
constexpr std::size_t kLetter = 2;

std::string_view without_ending(std::string_view word, const WordList& endings, std::size_t keep) {
  for (const std::string_view ending : endings) {
    if (word.ends_with(ending) && word.size() - ending.size() >= keep * kLetter) {
      return word.substr(0, word.size() - ending.size());
    }
  }
  return word;
}

std::string_view cyrillic_stem(std::string_view word) {
  static const WordList reflexive = split("ся сь", ' ');
  static const WordList endings = split(
      "иями ями ами ого его ому ему ыми ими иях иям ать ять ить еть ует уют ала ало али ила ило "
      "или ает ают ая яя ое ее ые ие ыи ии ои еи ую юю ым им ом ем ых их ах ях ам ям ов ев ия ию "
      "ья ье ью ьи ал ил ет ит ут ют ат ят а я о е ы и у ю ь",
      ' ');
  return without_ending(without_ending(word, reflexive, 4), endings, 3);
}

std::string_view arabic_stem(std::string_view word) {
  static const WordList articles = split("وال بال كال فال ال لل", ' ');
  static const WordList pronouns = split("هما ها هم", ' ');
  static const WordList endings = split("ات ون ين ان يه ه ي ا", ' ');
  const auto article = std::ranges::find_if(articles, [&](std::string_view start) {
    return word.starts_with(start) && word.size() - start.size() >= 2 * kLetter;
  });
  if (article != articles.end()) {
    word.remove_prefix(article->size());
  } else if (word.starts_with("و") && word.size() >= 4 * kLetter) {
    word.remove_prefix(kLetter);
  }
  return without_ending(without_ending(word, pronouns, 3), endings, 3);
}

tsl::robin_set<std::string_view> word_set(std::string_view words) {
  const WordList list = split(words, ' ');
  return {list.begin(), list.end()};
}

}  // namespace

std::string stem(std::string_view word) {
  if (word.empty()) return {};
  if (std::ranges::all_of(word, is_lower)) {
    thread_local const Porter porter;
    return porter(word);
  }
  const auto lead = static_cast<unsigned char>(word.front());
  if (lead == 0xD0 || lead == 0xD1) return std::string(cyrillic_stem(word));
  if (lead == 0xD8 || lead == 0xD9) return std::string(arabic_stem(word));
  return std::string(word);
}

std::string term_key(std::string_view word) { return (stem(word) += '\x01') += word; }

std::string_view word_of_key(std::string_view key) { return key.substr(key.find('\x01') + 1); }

bool is_english_function_word(std::string_view word) {
  static const auto words = word_set(
      "a about also am an and any are as at be been being but by can could d did do does for from "
      "had has have he her him his how i if in into is it its ll m many me much my of on or our re "
      "s she should so some t than that the their them then there these they this those to us ve "
      "was we were what when where which who whom whose why will with would you your");
  return words.contains(word);
}

bool is_other_function_word(std::string_view word) {
  static const auto words = word_set(
      "der das den dem und ist nicht ein eine mit von zu auf fur wie wer wann welche wurde "
      "le les des du une est dans pour qui que sur avec quel quelle "
      "el los las del una por con para como cual quien cuando "
      "nao uma em dos qual quem il di che della sono het een niet zijn och att det som "
      "na nie jest sie ze bir icin ile yang dan untuk cua va si cu ja");
  return words.contains(word);
}

}  // namespace ibid
