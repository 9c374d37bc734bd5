#include "mcp/running_app.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/error.h"
#include "base/hash.h"
#include "connectors/mcp_wire.h"

// One JSON object a line. The asker sends {version, client, card}, and {card} after each {amend}.
// The app sends {amend}, and in the end {decision, text} or {error}.
namespace ibid::mcp {
namespace {

constexpr int kVersion = 1;
constexpr std::chrono::seconds kLongestAmending(10);

Path doors_folder(const Home& home) { return home.data / "apps"; }

// An address holds about a hundred bytes, so a deep folder is named through a link.
class Address {
 public:
  explicit Address(const Path& socket) {
    std::string name = socket;
    if (name.size() >= sizeof address_.sun_path) {
      link_ = Path("/tmp") / ("ibid-" + random_id());
      std::filesystem::create_directory_symlink(absolute(socket.parent_path()), link_);
      name = link_ / socket.filename();
    }
    address_.sun_family = AF_UNIX;
    std::ranges::copy(name, address_.sun_path);
  }
  Address(const Address&) = delete;
  Address& operator=(const Address&) = delete;
  ~Address() {
    if (!link_.empty()) unlink(link_.c_str());
  }

  bool use(int (*call)(int, const sockaddr*, socklen_t), const Descriptor& socket) const {
    return call(socket.get(), reinterpret_cast<const sockaddr*>(&address_), sizeof address_) == 0;
  }

 private:
  sockaddr_un address_{};
  Path link_;
};

Descriptor own_socket(int made) {
  if (made < 0) fail_errno("create", "a socket");
  fcntl(made, F_SETFD, FD_CLOEXEC);
  return Descriptor(made);
}

Descriptor new_socket() { return own_socket(socket(AF_UNIX, SOCK_STREAM, 0)); }

// Names start with the time, so the newest comes first.
Descriptor connect_to_app(const Home& home) {
  std::vector<Path> doors;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(doors_folder(home), none)) {
    if (entry.path().extension() == ".sock") doors.push_back(entry.path());
  }
  std::ranges::sort(doors, std::greater());
  for (const Path& door : doors) {
    Descriptor link = new_socket();
    if (Address(door).use(::connect, link)) return link;
    if (errno == ECONNREFUSED) unlink(door.c_str());
  }
  return Descriptor();
}

// A card that the other process owns.
class Visit {
 public:
  explicit Visit(Descriptor link) : link_(std::move(link)) {}

  void run(CardDesk& desk, const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { gone_.request_stop(); });
    try {
      const Json hello = parse_json(lines_.next(stop).value_or(""), "a card");
      if (member(hello, "version") != Json(kVersion)) {
        fail(Fault::usage, "the app is of another release of ibid; restart both");
      }
      card_ = hello.at("card");
      Card card{.json = [&] { return current(); }, .show = [] {}};
      if (card_.contains("form")) card.amend = [&](const Json& arguments) { amend(arguments); };
      const std::jthread follower([&](const std::stop_token& over) { follow(over); });
      const Decision decision = desk.approver(hello.at("client"))(card, gone_.get_token());
      send_line(link_, {{"decision", std::to_underlying(decision.kind)}, {"text", decision.text}},
                stop);
    } catch (const std::exception& error) {
      if (!gone_.stop_requested()) send_line(link_, {{"error", error.what()}}, stop);
    }
  }

 private:
  Json current() {
    const std::scoped_lock lock(mutex_);
    return card_;
  }

  void follow(const std::stop_token& over) {
    try {
      while (const auto line = lines_.next(over)) {
        Json card = parse_json(*line, "a card").at("card");
        const std::scoped_lock lock(mutex_);
        card_ = std::move(card);
        ++updates_;
        updated_.notify_all();
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is withdrawn either way.
    }
    gone_.request_stop();
  }

  void amend(const Json& arguments) {
    std::unique_lock lock(mutex_);
    const int before = updates_;
    send_line(link_, {{"amend", arguments}}, gone_.get_token());
    if (!updated_.wait_for(lock, gone_.get_token(), kLongestAmending,
                           [&] { return updates_ > before; })) {
      // What the user sees may no longer be what would be done.
      lock.unlock();
      gone_.request_stop();
      fail(Fault::unavailable, "the program that asked does not answer");
    }
  }

  const Descriptor link_;
  LineReader lines_{link_.get()};
  std::stop_source gone_;
  std::mutex mutex_;
  std::condition_variable_any updated_;
  Json card_;
  int updates_ = 0;
};

Decision ask(const Descriptor& link, const std::string& client, const Card& card,
             const std::stop_token& stop) {
  const Json hello = {{"version", kVersion}, {"client", client}, {"card", card.json()}};
  send_line(link, hello, stop);
  LineReader lines(link.get());
  while (const auto line = lines.next(stop)) {
    const Json word = parse_json(*line, "the app's answer");
    if (word.contains("error")) fail(Fault::unavailable, "{}", text_in(word, "error"));
    if (word.contains("decision")) {
      return {static_cast<Decision::Kind>(word["decision"].get<int>()), text_in(word, "text")};
    }
    card.amend(word.at("amend"));
    send_line(link, {{"card", card.json()}}, stop);
  }
  return {Decision::Kind::nobody};
}

}  // namespace

CardDoor::CardDoor(const Home& home, CardDesk& desk) : desk_(desk), listener_(new_socket()) {
  make_private_folder(doors_folder(home));
  const auto now = std::chrono::floor<Millis>(std::chrono::system_clock::now().time_since_epoch());
  socket_path_ = doors_folder(home) / formatted("{:x}-{}.sock", now.count(), getpid());
  // It gets its name once it listens, since one that refuses is taken for a dead app's.
  const Path unready = Path(socket_path_).replace_extension("new");
  if (!Address(unready).use(::bind, listener_) || listen(listener_.get(), SOMAXCONN) != 0 ||
      rename(unready.c_str(), socket_path_.c_str()) != 0) {
    fail_errno("listen on", socket_path_.native());
  }
  thread_ = std::jthread(std::bind_front(&CardDoor::admit, this));
}

CardDoor::~CardDoor() { unlink(socket_path_.c_str()); }

void CardDoor::admit(const std::stop_token& stop) {
  struct Guest {
    std::atomic<bool> over = false;
    std::jthread thread;
  };
  std::list<Guest> guests;
  while (!stop.stop_requested()) {
    try {
      await(listener_.get(), POLLIN, stop);
      Descriptor link = own_socket(accept(listener_.get(), nullptr, nullptr));
      guests.remove_if([](const Guest& guest) { return guest.over.load(); });
      Guest& guest = guests.emplace_back();
      guest.thread =
          std::jthread([this, &guest, link = std::move(link)](const std::stop_token& end) mutable {
            Visit(std::move(link)).run(desk_, end);
            guest.over = true;
          });
    } catch (const std::exception&) {
      // Out of descriptors or threads, for now.
      if (!stop.stop_requested()) std::this_thread::sleep_for(Millis(100));
    }
  }
}

Approver approver_in_app(const Home& home, std::string client, std::stop_token hung_up) {
  return [home, client = std::move(client), hung_up = std::move(hung_up)](
             const Card& card, const std::stop_token& stop) -> Decision {
    const Descriptor link = connect_to_app(home);
    if (!link) return {Decision::Kind::nobody};
    std::stop_source either;
    const std::stop_callback on_stop(stop, [&] { either.request_stop(); });
    const std::stop_callback on_hang_up(hung_up, [&] { either.request_stop(); });
    return ask(link, client, card, either.get_token());
  };
}

}  // namespace ibid::mcp
