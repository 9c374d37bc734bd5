#include "grounding/claims/lexicon.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "document/scanning.h"
#include "index/stem.h"

namespace ibid::claims {
namespace {

// Each base form, then its irregular ones.
constexpr std::string_view kIrregular =
    "begin began begun,become became,break broke broken,bring brought,build built,buy bought,"
    "catch caught,child children,choose chose chosen,come came,die died dies dying death dead,"
    "draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,"
    "fight fought,fly flew flown,forbid forbade forbidden,forget forgot forgotten,freeze froze "
    "frozen,get got gotten,give gave given,go went gone goes,grow grew grown growth,hear heard,"
    "hide hid hidden,hold held,keep kept,know knew known,lead led,lend lent,lose lost loss,"
    "make made,man men,mean meant,meet met,mouse mice,pay paid payment,person people,ride rode,"
    "rise rose risen,run ran,see saw seen,seek sought,sell sold sale,send sent,shoot shot,"
    "shrink shrank shrunk,sing sang sung,sink sank sunk,sleep slept,speak spoke spoken,spend spent,"
    "stand stood,steal stole stolen,strike struck,take took taken,teach taught,tell told,"
    "think thought,throw threw thrown,wake woke woken,wear wore worn,win won,woman women,"
    "write wrote written,withdraw withdrew withdrawn,born birth,fail failure,succeed succeeded "
    "success";

// A scale a line, with "|" between its sides. A line with one side only lists synonyms.
constexpr std::string_view kScales =
    R"(approve accept agree adopt endorse ratify grant|reject refuse decline deny veto disagree
allow permit legal enable|forbid ban prohibit illegal disable prevent block
increase rise grow raise climb gain boost expand enhance elevate more higher greater larger bigger up upregulate|decrease fall drop reduce decline shrink cut diminish lower less fewer smaller down downregulate reduction
promote stimulate activate induce accelerate|inhibit suppress impair repress
improve better best|worsen worse worst deteriorate
most highest largest biggest greatest maximum|least lowest smallest fewest minimum
large big huge major high|small little tiny minor low
before earlier prior precede previously|after later subsequently afterwards
early earliest|late
above over exceed|below under beneath
long longer longest|short shorter shortest
fast faster fastest quick quickly rapid|slow slower slowest slowly
old older oldest elder eldest|young younger youngest new newer newest
hot hotter warm warmer|cold colder cool cooler
strong stronger strongest|weak weaker weakest
cheap cheaper cheapest|expensive costly dearer
easy easier simple|hard harder difficult
heavy heavier|light lighter
wide wider broad|narrow narrower
rich richer wealthy|poor poorer
win victory|lose
succeed successful pass|fail
start begin commence open launch|end finish stop close cease conclude
buy purchase acquire|sell
lend|borrow
send|receive
import|export
add include|remove exclude delete omit
arrive arrival enter join|depart departure leave exit quit
hire|dismiss
support favour favor|oppose
like love enjoy|hate dislike
remember|forget
born|die
true correct|false wrong
same identical similar|different
positive|negative
present presence|absent absence
public|private
manual manually|automatic automatically
required mandatory compulsory|optional
temporary temporarily|permanent permanently
common often frequent frequently usually|rare rarely seldom
safe|dangerous
full|empty
wet|dry
inside internal inner indoor|outside external outer outdoor
top upper|bottom
left|right
majority|minority
profit surplus|deficit
north northern|south southern|east eastern|west western
spring|summer|autumn|winter
morning|afternoon|evening night
red|green|blue|yellow|black|white|grey gray|brown|purple|pink
gold|silver|bronze
father dad|mother mum mom|son|daughter|brother|sister|husband|wife
male man boy|female woman girl
genehmigt angenommen erlaubt|abgelehnt verboten
mehr steigt stieg hoher|weniger sinkt sank niedriger
vorher fruher|nachher spater
approuve accepte aprobado aprobo aprovado approvato|rejete refuse rechazado rechazo rejeitado respinto
avant antes|apres despues depois dopo
больше выше растет вырос увеличение|меньше ниже падает упал уменьшение
одобрил одобрен принят разрешен|отклонил отклонен отвергнут запрещен
film movie
tv television
war wwi wwii ww1 ww2
make create build produce construct develop form establish found
show demonstrate reveal indicate suggest find
need require must
keep retain store hold
use employ
cost price fee charge pay
own owner
write author writer
big large
company firm business
call name know term title
get obtain receive
choose select pick
fix mend repair
phone telephone call ring
move shift postpone relocate
locate situate lie base
help assist aid
talk speak discuss
child kid
job role position
buy purchase
main primary chief principal
whole entire total
try attempt
happen occur
cause reason due)";

// Names of one place or people that share too few letters for is_adjective_of().
constexpr std::string_view kPlaces =
    "us usa america american,uk britain british,france french,netherlands dutch holland,spain "
    "spanish,poland polish,greece greek,switzerland swiss,denmark danish,norway norwegian,ireland "
    "irish,wales welsh,scotland scottish scots,portugal portuguese,germany german,finland "
    "finnish,islam muslim,judaism jew jewish,sweden swedish,turkey turkish,belgium "
    "belgian,philippines filipino,soviet ussr,thailand thai,iran iranian";

using WordSet = std::unordered_set<std::string_view>;

WordSet word_set(std::string_view words) {
  const std::vector<std::string_view> list = split(words, ' ');
  return {list.begin(), list.end()};
}

using Classes = std::unordered_map<std::string_view, WordClass>;

void add(Classes& classes, WordClass kind, std::string_view words) {
  for (const std::string_view word : split(words, ' ')) classes.emplace(word, kind);
}

Classes english_classes() {
  Classes classes;
  add(classes, WordClass::negator,
      "not no never cannot without nor none neither nobody nothing nowhere");
  add(classes, WordClass::conjunction,
      "but because although though while whereas which who whom whose where when whenever if so "
      "unless whether however therefore thus hence");
  add(classes, WordClass::pronoun, "he she it they his her its their him them");
  add(classes, WordClass::preposition,
      "of in on at to from by for with into onto as than between since through during within "
      "across among via upon toward towards against per");
  add(classes, WordClass::filler,
      "according note notes excerpt excerpts source sources say says said stated mention mentions "
      "mentioned answer yes may might shall each every all both either such other another very "
      "just really actually currently additionally furthermore moreover overall finally "
      "else lately specifically indeed also too here out up off around approximately roughly "
      "nearly almost "
      "having doing done itself himself herself themselves i.e e.g etc mr mrs ms dr well quite "
      "meanwhile unfortunately basically essentially respectively namely ok okay sure certainly");
  return classes;
}

Classes other_classes() {
  Classes classes;
  add(classes, WordClass::negator,
      "nicht kein keine keinen keinem keiner nie niemals ohne pas jamais aucun aucune sans nunca "
      "ningun ninguna sin nao sem nenhum nenhuma non senza niet geen nooit zonder inte не нет ни "
      "без никогда нельзя لا لم لن ليس ليست بدون ไม่ 不 没 未 ない ません なかっ 않 못");
  add(classes, WordClass::conjunction,
      "aber weil wenn dass mais parce pero porque mas но что если");
  add(classes, WordClass::preposition,
      "von vom bis zum zur im um ab bei nach aus de par en desde hasta do da ate в на с из от до "
      "по "
      "к у за для في من الى على عن");
  add(classes, WordClass::filler,
      "die des einen einem einer sind wird werden wurden hat haben es sich auch la et ne l au aux "
      "sont y se un al lo su o os e um foi и это как был была было были он она они 的 了 是 在 和");
  return classes;
}

}  // namespace

std::string root_of(std::string_view word) {
  static const auto bases = [] {
    std::unordered_map<std::string_view, std::string_view> all;
    for (const std::string_view group : split(kIrregular, ',')) {
      const std::vector<std::string_view> forms = split(group, ' ');
      for (const std::string_view form : forms) all.emplace(form, forms.front());
    }
    return all;
  }();
  const auto base = bases.find(word);
  return stem(base == bases.end() ? word : base->second);
}

std::span<const Sense> senses_of(const std::string& root) {
  static const auto senses = [] {
    std::unordered_map<std::string, std::vector<Sense>> all;
    Sense sense{};
    std::vector<std::string_view> scales = split(kScales, '\n');
    scales.append_range(split(kPlaces, ','));
    for (const std::string_view scale : scales) {
      for (const std::string_view side : split(scale, '|')) {
        for (const std::string_view word : split(side, ' ')) all[root_of(word)].push_back(sense);
        ++sense.side;
      }
      ++sense.scale;
    }
    return all;
  }();
  const auto found = senses.find(root);
  return found == senses.end() ? std::span<const Sense>() : found->second;
}

WordClass class_of_word(std::string_view word, bool english) {
  static const Classes ours = english_classes();
  static const Classes others = other_classes();
  if (!english) {
    if (const auto found = others.find(word); found != others.end()) return found->second;
    if (is_other_function_word(word)) return WordClass::filler;
  }
  if (const auto found = ours.find(word); found != ours.end()) return found->second;
  return is_english_function_word(word) ? WordClass::filler : WordClass::content;
}

bool is_denial(std::string_view word) {
  static const std::vector<std::string_view> prefixes = split(
      "un non disag disal disap disab disl discon discou dissim inab inac inad inap incap incomp "
      "incons "
      "incor indep indir ineff inel inex infreq insuf insig inval invis impos imperf improb imprac "
      "irr ille",
      ' ');
  const auto starts = [&](std::string_view prefix) { return word.starts_with(prefix); };
  return is_one_of(root_of(word),
                   "fail lack absent refus reject deni ban bar forbid prohibit exclud omit oppos "
                   "imposs") ||
         (word.size() > 5 && !starts("under") && !starts("uni") &&
          (word.ends_with("less") || std::ranges::any_of(prefixes, starts)));
}

bool implies_negation(std::string_view word) {
  static const auto roots = [] {
    std::unordered_set<std::string> all;
    for (const std::string_view one : word_set(
             "absence decline avoid prevent stop cease end "
             "quit abandon drop cancel remove skip miss ignore "
             "block lose free only sole solely alone except rather instead unlike few little "
             "hardly barely scarcely rarely seldom until still remain stay yet non zero "
             "independent regardless despite optional wrong false against defunct former "
             "formerly empty outside beyond differ different same similar exempt neglect doubt "
             "eliminate abolish withdraw resist rule limit restrict always keep mere merely "
             "short leave unique anonymous silent obsolete extinct negligible poor hard "
             "difficult")) {
      all.insert(root_of(one));
    }
    return all;
  }();
  return roots.contains(root_of(word)) || is_denial(word);
}

bool looks_ordinary(std::string_view word) {
  static const WordSet openers = word_set(
      "people today tomorrow yesterday now later next last once soon since thanks given being "
      "several various most more few others everyone everything someone something anyone one "
      "instead together along prior due like unlike back even just long work data staff music "
      "money "
      "water food land time life power trade research access support growth use rent cost revenue "
      "income pay traffic weather damage control demand interest evidence art law war peace oil "
      "coal gas rain snow heat light energy history industry theory policy death birth play");
  const auto ends = [&](std::string_view end) {
    return word.ends_with(end) && word.size() > end.size() + 2;
  };
  return openers.contains(word) || (!senses_of(root_of(word)).empty() && !kPlaces.contains(word)) ||
         implies_negation(word) ||
         std::ranges::any_of(split("ly ing ed ers ors ts ies ians ion ions ment ous ism ity ness "
                                   "ance ence ure ship ogy ive ful",
                                   ' '),
                             ends);
}

bool is_negated_form(std::string_view word, std::string_view of) {
  return of.size() >= 4 && word.size() > of.size() && word.ends_with(of) &&
         is_one_of(word.substr(0, word.size() - of.size()), "un in im il ir non dis не");
}

bool is_adjective_of(std::string_view word, std::string_view place) {
  if (word.size() < 5 || place.size() < 4 || word.substr(0, 3) != place.substr(0, 3)) return false;
  if (word.ends_with("ans")) word.remove_suffix(1);
  return std::ranges::any_of(
      split("ian an n ese ish ic i er ism ist ists ity", ' '), [&](std::string_view ending) {
        if (!word.ends_with(ending)) return false;
        const std::string_view root = word.substr(0, word.size() - ending.size());
        return root.size() >= 4 && place.starts_with(root) && place.size() <= root.size() + 4;
      });
}

bool is_mutual(const std::string& root) {
  return is_one_of(root,
                   "marri meet border equal resembl match join plai face neighbour neighbor near "
                   "associ correl link relat connect interact collabor merg work combin compar "
                   "similar differ known call name alongsid togeth versu vs date bind star featur");
}

}  // namespace ibid::claims
