#include <gtest/gtest.h>
#include <sys/resource.h>

#include <future>
#include <thread>

#include "base/testing.h"
#include "jobs/turns.h"

namespace ibid {
namespace {

using testing::error_of;
using testing::Scratch;

class Turns : public ::testing::Test {
 protected:
  void supply(const std::string& name, const std::string& attribute, const std::string& value) {
    scratch.write(Path("power") / name / attribute, value + "\n");
  }

  Scratch scratch;
  Home home = Home::under(scratch.path());
  Path power = scratch.path() / "power";
};

TEST_F(Turns, BackgroundWorkWaitsForTheLastQuestion) {
  Background background(home, power);
  EXPECT_EQ(background.pause(), Pause::none);
  std::optional<Foreground> first(home);
  std::optional<Foreground> second(home);
  first.reset();
  EXPECT_EQ(background.pause(), Pause::question);

  auto turn = std::async(std::launch::async, [&] { background.wait_for_turn({}); });
  EXPECT_EQ(turn.wait_for(Millis(50)), std::future_status::timeout);
  second.reset();
  turn.get();
}

TEST_F(Turns, AStopEndsTheWait) {
  const Foreground question(home);
  std::jthread worker([&](const std::stop_token& stop) {
    EXPECT_EQ(error_of([&] { Background(home, power).wait_for_turn(stop); })->fault(),
              Fault::cancelled);
  });
}

TEST_F(Turns, AHomeThatCannotBeWrittenStopsNoQuestion) {
  EXPECT_NO_THROW(Foreground(Home::under(scratch.write("a file", ""))));
}

#ifdef __linux__
TEST_F(Turns, OnlyTheMachinesOwnBatteryPauses) {
  supply("mouse", "type", "Battery");
  supply("mouse", "scope", "Device");
  supply("mouse", "status", "Discharging");
  EXPECT_FALSE(on_battery(power));

  supply("BAT0", "type", "Battery");
  supply("BAT0", "status", "Discharging");
  supply("AC", "type", "Mains");
  supply("AC", "online", "0");
  EXPECT_EQ(Background(home, power).pause(), Pause::battery);

  supply("AC", "online", "1");
  EXPECT_FALSE(on_battery(power));
}

TEST(Priority, IsLoweredForOneThreadOnly) {
  const int before = getpriority(PRIO_PROCESS, 0);
  std::jthread([] {
    lower_thread_priority();
    EXPECT_EQ(getpriority(PRIO_PROCESS, 0), 19);
  }).join();
  EXPECT_EQ(getpriority(PRIO_PROCESS, 0), before);
}
#endif

}  // namespace
}  // namespace ibid
