#include "grounding/claims/number_words.h"

#include <array>
#include <unordered_map>

#include "base/text.h"
#include "document/scanning.h"

namespace ibid::claims {
namespace {

// A name also counts with an "s".
constexpr auto kUnits = std::to_array<UnitOfMeasure>({
    {Measure::duration, 0.001, "ms millisecond 毫秒 мс"},
    {Measure::duration, 1, "s sec second sekunde sekunden seconde segundo секунд секунды 秒"},
    {Measure::duration, 60, "min minute minuten minuto minuti минут минуты минуту 分钟 دقيقة"},
    {Measure::duration, 3600, "h hr hour stunde stunden heure hora час часа часов 小时 時間 ساعة"},
    {Measure::duration, kDay, "day tag tage tagen jour dia giorni день дня днеи 天"},
    {Measure::duration, 7 * kDay, "week wk woche wochen semaine semana недели недель 周"},
    {Measure::duration, 14 * kDay, "fortnight"},
    {Measure::duration, kYear / 12, "month monat monate monaten mois mese месяца месяцев 个月"},
    {Measure::duration, kYear, "year yr annum jahr jahre jahren ans ano anni лет"},
    {Measure::duration, 10 * kYear, "decade"},
    {Measure::duration, 100 * kYear, "century centuries"},
    {Measure::length, 1e-9, "nm nanometre nanometer"},
    {Measure::length, 0.001, "mm millimetre millimeter"},
    {Measure::length, 0.01, "cm centimetre centimeter"},
    {Measure::length, 1, "m metre meter metro м метров 米"},
    {Measure::length, 1000, "km kilometre kilometer kph км 公里"},
    {Measure::length, 0.0254, "inch inches"},
    {Measure::length, 0.3048, "ft foot feet"},
    {Measure::length, 0.9144, "yd yard"},
    {Measure::length, 1609.344, "mi mile mph"},
    {Measure::area, 1, "m2"},
    {Measure::area, 1e6, "km2"},
    {Measure::area, 1e4, "ha hectare"},
    {Measure::area, 4046.86, "acre"},
    {Measure::volume, 0.001, "ml millilitre milliliter"},
    {Measure::volume, 0.005, "tsp teaspoon"},
    {Measure::volume, 0.015, "tbsp tablespoon"},
    {Measure::volume, 1, "l litre liter litro"},
    {Measure::volume, 3.785, "gallon"},
    {Measure::mass, 1e-6, "μg mcg microgram"},
    {Measure::mass, 0.001, "mg milligram"},
    {Measure::mass, 1, "g gram gramm grama г"},
    {Measure::mass, 1000, "kg kilo kilogram кг 公斤"},
    {Measure::mass, 1e6, "ton tonne"},
    {Measure::mass, 28.3495, "oz ounce"},
    {Measure::mass, 453.592, "lb pound"},
    {Measure::temperature, 1, "°c celsius centigrade"},
    {Measure::temperature, 5.0 / 9, "°f fahrenheit"},
    {Measure::data, 0.125, "bit"},
    {Measure::data, 1, "byte"},
    {Measure::data, 1e3, "kb kib kilobyte"},
    {Measure::data, 1e6, "mb mib megabyte"},
    {Measure::data, 1e9, "gb gib gigabyte"},
    {Measure::data, 1e12, "tb tib terabyte"},
    {Measure::power, 1, "watt"},
    {Measure::power, 1e3, "kw kilowatt"},
    {Measure::power, 1e6, "mw megawatt"},
    {Measure::power, 1e9, "gw gigawatt"},
    {Measure::share, 0.01, "% percent pct prozent процентов процента"},
    {Measure::share, 0.1, "成 割"},
    {Measure::cents, 0.01, "cent pence ¢"},
    {Measure::dollars, 1, "$ usd dollar долларов 美元"},
    {Measure::euros, 1, "€ eur euro евро 欧元"},
    {Measure::sterling, 1, "£ gbp"},
    {Measure::yen, 1, "¥ jpy yen yuan 円 元"},
    {Measure::roubles, 1, "₽ rouble ruble рублеи"},
    {Measure::francs, 1, "chf franc"},
    {Measure::rupees, 1, "₹ inr rupee"},
});

// Both lists count to 20, then in tens.
constexpr std::string_view kCardinals =
    "one,two,three,four,five,six,seven,eight,nine,ten,eleven,twelve,thirteen,fourteen,fifteen,"
    "sixteen,seventeen,eighteen,nineteen,twenty,thirty,forty,fifty,sixty,seventy,eighty,ninety";
constexpr std::string_view kOrdinals =
    "first,second,third,fourth,fifth,sixth,seventh,eighth,ninth,tenth,eleventh,twelfth,thirteenth,"
    "fourteenth,fifteenth,sixteenth,seventeenth,eighteenth,nineteenth,twentieth,thirtieth";
constexpr std::string_view kOtherCardinals =
    "eins 一,zwei deux dois duas два две двух 二 两,drei trois tres tre три трех ثلاثة 三,"
    "vier quatre cuatro quatro quattro четыре اربعة 四,funf cinq cinco cinque пять خمسة 五,"
    "sechs seis шесть ستة 六,sieben sept siete sete sette семь سبعة 七,"
    "acht huit ocho oito otto восемь ثمانية 八,neun neuf nueve nove девять تسعة 九,"
    "zehn dix diez dez dieci десять عشرة 十,elf onze,zwolf douze doce doze";
constexpr std::string_view kWeekdays =
    "monday mondays montag lundi lunes,tuesday tuesdays dienstag mardi martes,wednesday wednesdays "
    "mittwoch mercredi miercoles,thursday thursdays donnerstag jeudi jueves,friday fridays freitag "
    "vendredi viernes,saturday saturdays samstag samedi sabado,sunday sundays sonntag dimanche "
    "domingo";

int counted(std::string_view word, std::string_view list) {
  const int place = group_of(word, list);
  return place <= 20 ? place : (place - 18) * 10;
}

}  // namespace

const UnitOfMeasure* unit_named(std::string_view name) {
  static const auto units = [] {
    std::unordered_map<std::string_view, const UnitOfMeasure*> all;
    for (const UnitOfMeasure& unit : kUnits) {
      for (const std::string_view one : split(unit.names, ' ')) all.emplace(one, &unit);
    }
    return all;
  }();
  auto found = units.find(name);
  if (found == units.end() && name.size() > 2 && name.ends_with('s')) {
    found = units.find(name.substr(0, name.size() - 1));
  }
  return found == units.end() ? nullptr : found->second;
}

int group_of(std::string_view word, std::string_view groups) {
  if (word.empty() || !groups.contains(word)) return 0;
  for (int number = 1; const std::string_view group : split(groups, ',')) {
    if (is_one_of(word, group)) return number;
    ++number;
  }
  return 0;
}

double scale_named(std::string_view word) {
  constexpr std::array kScales = {0.0, 12.0, 1e2, 1e3, 1e4, 1e6, 1e8, 1e9, 1e12};
  return kScales.at(group_of(
      word,
      "dozen,hundred 百,thousand tausend тысяч тысячи тыс 千,万,million millions millionen "
      "millones "
      "milhoes mio млн миллиона миллионов,亿 億,billion bn milliarden milliards млрд,trillion"));
}

int cardinal_named(std::string_view word) { return counted(word, kCardinals); }
int ordinal_named(std::string_view word) { return counted(word, kOrdinals); }
int foreign_cardinal_named(std::string_view word) { return group_of(word, kOtherCardinals); }
int weekday_named(std::string_view word) { return group_of(word, kWeekdays); }

}  // namespace ibid::claims
