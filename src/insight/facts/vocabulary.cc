#include "insight/facts/vocabulary.h"

#include <array>
#include <unordered_map>

#include "base/hash.h"
#include "base/text.h"
#include "document/scanning.h"
#include "grounding/claims/lexicon.h"

namespace ibid::facts {
namespace {

struct Entry {
  std::optional<Domain> domain;  // Nothing for all.
  Role role;
  // Commas part groups of synonyms, and "+" joins two words. With no comma, none are synonyms.
  std::string_view words;
};

// The first entry that has a word counts.
constexpr auto kEntries = std::to_array<Entry>({
    {Domain::duration, Role::lifetime,
     "timeout time+out give+up abort abandon close disconnect cut+off hang+up,"
     "retention retain keep store hold preserve remember delete purge erase prune wipe discard "
     "remove drop destroy throw+away go+back clean+up stick+around,"
     "expiry expire expiration valid validity lifetime lifespan ttl life live lapse good+for "
     "time+live log+out sign+out,"
     "wait delay pause"},
    {Domain::duration, Role::attribute,
     "every interval frequency cadence cycle apart,respond response reply answer"},
    {Domain::duration, Role::implied, "duration last long length period window time span take,"},
    {Domain::date, Role::attribute,
     "deadline due no+later submit hand+in,"
     "launch release ship go+live golive roll+out rollout debut come+out publish ga,"
     "start begin commence open kickoff kick+off effective take+effect into+effect,"
     "end finish close conclude expire expiry expiration until through lapse run+out complete "
     "completion valid wrap+up,"
     "retire retirement sunset decommission shut+down shutdown switch+off turn+off discontinue eol,"
     "found establish incorporate,born birthday,cutover cut+over switchover switch+over,"
     "depart departure leave,arrive arrival,renew renewal,join hire"},
    {Domain::date, Role::implied, "date day time happen occur hold fall take+place,"},
    {Domain::money, Role::implied,
     "cost price fee charge pay paid bill rate come+to sell amount worth subscription,"},
    {Domain::money, Role::attribute,
     "budget allocate allocation earmark funding set+aside,spend,salary wage earn,"
     "revenue turnover income"},
    {Domain::owner, Role::implied,
     "owner own ownership responsible responsibility accountable dri charge assign belong "
     "look+after "
     "take+over maintain maintainer answer,"},
    {Domain::owner, Role::attribute,
     "lead leader head run drive manage manager,contact point+of poc,"},
    {Domain::owner, Role::light, "team person sit lie rest"},
    {Domain::other, Role::limit,
     "limit hold take seat fit handle carry capacity room+for accommodate,"},
    {Domain::other, Role::implied, "size large big weigh weight long length measure count,"},
    {{},
     Role::limit,
     "limit maximum max cap ceiling quota allow allowance permit accept support exceed restrict "
     "throttle top+out max+out rate+limit upper largest longest biggest highest,"},
    {{},
     Role::setting,
     "staging stage+environment,sandbox,development dev,test+environment,preview,beta,legacy,free,"
     "premium,enterprise,pro,basic,starter,trial,mobile,desktop,android,ios,linux,macos,eu europe "
     "european,asia,winter,summer,spring,autumn,weekend,weekday"},
    {{},
     Role::qualifier,
     "minimum min least floor smallest shortest lowest,average mean,median,peak,idle inactive "
     "inactivity,soft,before+tax,after+tax,read,write,upload,download,inbound incoming,outbound "
     "outgoing,internal,"
     "external,public,private,cold,warm,hot,first initial,second,third,final,primary,secondary,"
     "incremental,partial,anonymous unauthenticated,guest,admin administrator,paid,child kid,adult,"
     "student,senior,junior,domestic,international,express,urgent emergency,critical,minor,major,"
     "small,medium,north,south,east,west,net,gross,deputy,interim,former,without,overnight,manual,"
     "remote,"
     "local,"
     "extended,extra additional,remaining,absolute,worst,best,old,compressed,uncompressed,"
     "standing,seated,late,early,target goal aim,actual,estimate forecast"},
    {{},
     Role::plain,
     "retry attempt try,user member account,people person staff employee headcount,"
     "customer client,request call,server machine host node instance,replica copy,"
     "backup back+up snapshot,log logging,message msg,photo picture image,car vehicle,"
     "deploy deployment,cancel cancellation,rotate rotation,refresh reload,sync synchronize "
     "synchronise,configuration config,database db,document doc,application app,character char,"
     "repository repo,memory ram,disk storage,warranty guarantee,holiday vacation,"
     "attendee participant,concurrent simultaneous parallel simultaneously,login log+in sign+in,"
     "buy purchase,fix repair,approve approval sign+off,deliver delivery,meeting meet,"
     "lock lockout lock+out,notify notification,store storage"},
    {{},
     Role::light,
     "hard currently current now today still always only just exactly strictly officially simply "
     "already new total overall altogether whole entire full single individual one default "
     "standard normal normally regular usual usually typical typically generally production prod "
     "automatically automatic must need require get give go come make put set use run take let "
     "stay remain stand sit provide offer include contain consist comprise configure define "
     "specify fix+at apply enforce impose agree decide confirm settle schedule slate plan expect "
     "raise lower increase decrease reduce cut change move bump extend shorten push slip postpone "
     "update become reach please remember reminder fyi important tip warning caution decision "
     "policy rule setting value number figure practice record reference fact general moment "
     "present right project service system tool team after before over under above below about "
     "more less fewer longer larger bigger greater most until again back away down ahead once "
     "anything anyone everything everyone something thing way own same able utc gmt given keep "
     "mind bear work+out know like send serve receive process operate"},
});

constexpr auto kSignals = std::to_array<std::pair<Signal, std::string_view>>({
    {Signal::auxiliary,
     "is are was were be been has have had will shall must may can cannot should does do did not "
     "gets get"},
    {Signal::determiner, "the a an our my their its his her your each every this these all any no"},
    {Signal::breaks,
     "but because although though whereas which who so that however say says said confirmed "
     "confirms told noted mentioned explained reminded reports reported then"},
    {Signal::condition, "if while when whenever unless where"},
    {Signal::unreal,
     "would could might suppose supposing imagine assume assuming hypothetically example propose "
     "proposed proposes proposal proposing suggest suggested suggests suggestion consider "
     "considered considering maybe perhaps wish want wants wanted hope hopes hoping idea whether "
     "wonder wondered asked thought guess rumour rumor myth mistakenly wrongly incorrectly "
     "probably possibly think believe claimed discussed debated ideally prefer prefers"},
    {Signal::former,
     "previously formerly originally initially earlier historically ago former previous"},
    {Signal::decides,
     "agreed decided set raised lowered increased decreased reduced cut changed moved bumped "
     "extended shortened capped approved fixed settled now pushed slipped postponed rescheduled "
     "budgeted"},
    {Signal::changes,
     "raise lower increase decrease reduce cut change move bump extend shorten push postpone"},
    {Signal::past,
     "was were had did took ran went came spent paid held kept made saw sent sold bought met "
     "left lost gave wrote led yesterday"},
    {Signal::typical,
     "default defaults usually typically normally typical recommended generally often"},
    {Signal::refuses,
     "reject rejects rejected refuse refuses refused blocked blocks denied dropped fail fails "
     "bounce bounces bounced throttled"},
    {Signal::recurs,
     "reviewed checked visited deployed next last meeting sync call met standup visit session "
     "appointment updated"},
    {Signal::own_state,
     "status version revision rev created updated modified edited reviewed date id uid rating "
     "tags tag aliases alias title slug order weight position priority published lastmod type "
     "accessed added saved clipped last"},
    {Signal::kind_of_note,
     "runbook guide overview handbook manual plan spec faq readme docs documentation config "
     "configuration settings design summary details sync meeting kickoff review"},
    {Signal::points, "here this following these those ll demo tutorial screenshot snippet"},
    {Signal::uncounted,
     "ways things values parts types kinds options examples reasons cases forms approaches points "
     "others ones lines arguments parameters categories differences"},
    {Signal::may_start_value,
     "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
     "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety one half "
     "once twice hundred thousand million dozen hourly daily nightly weekly monthly yearly "
     "annually quarterly minute hour day night week fortnight month quarter year decade noon "
     "midday midnight january february march april may june july august september october november "
     "december monday tuesday wednesday thursday friday saturday sunday mondays tuesdays "
     "wednesdays thursdays fridays saturdays sundays"},
    {Signal::may_name_owner,
     "owner owners owns own owned ownership responsible responsibility accountable dri charge "
     "belongs maintains maintained maintainer maintainers lead leads led leader heads headed runs "
     "run manages managed manager looks looked answers contact taken took assigned leading "
     "managing maintaining heading driving pm"},
});

std::uint32_t hashed(std::string_view root) { return static_cast<std::uint32_t>(hash64(root)); }

constexpr std::size_t kDomains = 5;
using Meanings = std::unordered_map<std::uint32_t, Meaning>;

std::uint32_t id_of_pair(std::uint32_t first, std::uint32_t second) {
  return (first * 31) ^ second;
}

void add(Meanings& meanings, const Entry& entry) {
  const bool synonyms = entry.words.contains(',');
  for (const std::string_view group : split(entry.words, ',')) {
    for (const std::string_view word : split(group, ' ')) {
      if (word.empty()) continue;
      const std::size_t plus = word.find('+');
      const std::uint32_t key =
          plus == std::string_view::npos
              ? id_of(word)
              : id_of_pair(id_of(word.substr(0, plus)), id_of(word.substr(plus + 1)));
      meanings.emplace(
          key, Meaning{synonyms ? id_of(group.substr(0, group.find(' '))) : key, entry.role});
    }
  }
}

const Meanings& meanings_in(Domain domain) {
  static const auto all = [] {
    std::array<Meanings, kDomains> tables;
    for (std::size_t i = 0; i < kDomains; ++i) {
      for (const Entry& entry : kEntries) {
        if (!entry.domain || *entry.domain == static_cast<Domain>(i)) add(tables.at(i), entry);
      }
    }
    return tables;
  }();
  return all.at(static_cast<std::size_t>(domain));
}

}  // namespace

Domain domain_of(const Gist& gist) {
  if (gist.kind == StatedKind::owner) return Domain::owner;
  if (gist.kind == StatedKind::date) return Domain::date;
  const claims::Measure measure = gist.quantity.low.measure;
  if (measure == claims::Measure::duration) return Domain::duration;
  return measure >= claims::Measure::cents ? Domain::money : Domain::other;
}

std::uint32_t id_of(std::string_view word) {
  // The stemmer would take these for "stage", "product", "set", "pay", "stand" and "seat".
  const bool whole = is_one_of(word, "staging production setting paid standing seated");
  return hashed(whole ? std::string(word) : claims::root_of(word));
}

Meaning meaning_of(std::string_view word, Domain domain) {
  const std::uint32_t id = id_of(word);
  const Meanings& meanings = meanings_in(domain);
  const auto found = meanings.find(id);
  return found == meanings.end() ? Meaning{id} : found->second;
}

std::optional<Meaning> meaning_of(std::string_view first, std::string_view second, Domain domain) {
  const Meanings& meanings = meanings_in(domain);
  const auto found = meanings.find(id_of_pair(id_of(first), id_of(second)));
  return found == meanings.end() ? std::nullopt : std::optional(found->second);
}

bool signals(std::string_view word, Signal signal) {
  static const auto all = [] {
    std::unordered_map<std::string_view, unsigned> bits;
    for (const auto& [one, words] : kSignals) {
      for (const auto each : split(words, ' ')) bits[each] |= 1U << static_cast<unsigned>(one);
    }
    return bits;
  }();
  const auto found = all.find(word);
  return found != all.end() && (found->second >> static_cast<unsigned>(signal) & 1U) != 0;
}

}  // namespace ibid::facts
