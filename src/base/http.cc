#include "base/http.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fcntl.h>

#include <array>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>

#include "base/error.h"
#include "base/home.h"
#include "base/text.h"

namespace ibid {
namespace {

constexpr std::size_t kMaxBufferedBody = 64'000'000;
constexpr std::size_t kMostIdleLoops = 4;
constexpr Millis kTimeToEnd{50};

template <typename T, auto release>
using Owned = std::unique_ptr<T, decltype([](T* handle) { release(handle); })>;

// A loop of curl's holds the connections that it has made.
using Loop = Owned<CURLM, curl_multi_cleanup>;

class IdleLoops {
 public:
  // Never destroyed, since other threads may still be sending when the program ends.
  static IdleLoops& shared() {
    static auto* const loops = new IdleLoops;
    return *loops;
  }

  Loop take() {
    const std::scoped_lock lock(mutex_);
    if (loops_.empty()) return Loop(curl_multi_init());
    Loop loop = std::move(loops_.back());
    loops_.pop_back();
    return loop;
  }

  void give_back(Loop loop) {
    const std::scoped_lock lock(mutex_);
    if (loops_.size() < kMostIdleLoops) loops_.push_back(std::move(loop));
  }

 private:
  std::mutex mutex_;
  std::vector<Loop> loops_;
};

struct Transfer {
  const BodySink& sink;
  CURL* handle;
  HttpResponse response;
  Clock::time_point last_byte = Clock::now();
  std::exception_ptr failure;
};

std::size_t take_header(char* data, std::size_t, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  const std::string_view line(data, size);
  transfer.last_byte = Clock::now();
  if (line.starts_with("HTTP/")) {
    long status = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
    transfer.response = {.status = static_cast<int>(status)};
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    transfer.response.headers[ascii_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return size;
}

std::size_t take_body(char* data, std::size_t, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    if (transfer.sink && transfer.response.ok()) {
      transfer.sink(transfer.response, {data, size});
    } else if (transfer.response.body.append(data, size).size() > kMaxBufferedBody) {
      fail(Fault::limit, "the reply is larger than {}", size_text(kMaxBufferedBody));
    }
  } catch (...) {
    transfer.failure = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
  transfer.last_byte = Clock::now();
  return size;
}

// A connection that stays open must not pass to a child process.
int keep_from_children(void*, curl_socket_t socket, curlsocktype) {
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  return CURL_SOCKOPT_OK;
}

void configure(CURL* handle, const HttpRequest& request) {
  static const std::string agent = formatted("ibid/{}", version());
  curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_USERAGENT, agent.c_str());
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_SOCKOPTFUNCTION, keep_from_children);
  curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, static_cast<long>(request.follow_redirects));
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS,
                   static_cast<long>(request.connect_timeout.count()));
  if (is_loopback(request.url)) curl_easy_setopt(handle, CURLOPT_PROXY, "");
  if (const auto bundle = environment("SSL_CERT_FILE")) {
    curl_easy_setopt(handle, CURLOPT_CAINFO, bundle->c_str());
  }
  if (request.method == "HEAD") {
    curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
  } else if (request.method != "GET") {
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE,
                     static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.data());
  }
}

// Nothing if the transfer was left before its end.
std::optional<CURLcode> drive(CURLM* loop, Transfer& transfer, const HttpRequest& request,
                              const std::stop_token& stop) {
  const std::stop_callback wake(stop, [&] { curl_multi_wakeup(loop); });
  std::optional<Clock::time_point> leave_at;
  for (int running = 1; curl_multi_perform(loop, &running) == CURLM_OK && running > 0;) {
    check_stop(stop);
    if (request.has_enough && request.has_enough()) {
      if (!leave_at) leave_at = Clock::now() + kTimeToEnd;
      if (Clock::now() >= *leave_at) return std::nullopt;
    } else if (Clock::now() - transfer.last_byte > request.silence_timeout) {
      fail(Fault::timeout, "{} sent nothing for {:g} seconds", request.url,
           std::chrono::duration<double>(request.silence_timeout).count());
    }
    curl_multi_poll(loop, nullptr, 0, leave_at ? 10 : 100, nullptr);
  }
  int waiting = 0;
  const CURLMsg* done = curl_multi_info_read(loop, &waiting);
  return done == nullptr ? CURLE_FAILED_INIT : done->data.result;
}

// A loop whose transfer did not end well is closed, so that the server sees the client go.
CURLcode run(Transfer& transfer, const HttpRequest& request, const std::stop_token& stop) {
  Loop loop = request.keep_open ? IdleLoops::shared().take() : Loop(curl_multi_init());
  curl_multi_add_handle(loop.get(), transfer.handle);
  const auto result = drive(loop.get(), transfer, request, stop);
  if (request.keep_open && result == CURLE_OK) {
    curl_multi_remove_handle(loop.get(), transfer.handle);
    IdleLoops::shared().give_back(std::move(loop));
  }
  return !result || (request.has_enough && request.has_enough()) ? CURLE_OK : *result;
}

}  // namespace

HttpResponse http_send(const HttpRequest& request, const std::stop_token& stop,
                       const BodySink& sink) {
  check_stop(stop);
  // An empty Expect header saves a round trip before a large body.
  const Owned<curl_slist, curl_slist_free_all> headers(curl_slist_append(nullptr, "Expect:"));
  for (const std::string& header : request.headers) {
    if (header.find_first_of("\r\n") != std::string::npos) {
      fail(Fault::usage, "an HTTP header cannot hold a line break");
    }
    curl_slist_append(headers.get(), header.c_str());
  }
  const Owned<CURL, curl_easy_cleanup> handle(curl_easy_init());
  Transfer transfer{.sink = sink, .handle = handle.get()};
  configure(handle.get(), request);
  curl_easy_setopt(handle.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle.get(), CURLOPT_HEADERFUNCTION, take_header);
  curl_easy_setopt(handle.get(), CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEDATA, &transfer);

  const CURLcode result = run(transfer, request, stop);
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (result != CURLE_OK) {
    fail(result == CURLE_OPERATION_TIMEDOUT ? Fault::timeout : Fault::unavailable, "{} {}: {}",
         transfer.response.status == 0 ? "cannot reach" : "lost the connection to", request.url,
         curl_easy_strerror(result));
  }
  return std::move(transfer.response);
}

bool is_loopback(const std::string& url) {
  const Owned<CURLU, curl_url_cleanup> parts(curl_url());
  char* name = nullptr;
  const std::string lower = ascii_lower(url);
  if (!(lower.starts_with("http://") || lower.starts_with("https://")) ||
      curl_url_set(parts.get(), CURLUPART_URL, lower.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parts.get(), CURLUPART_HOST, &name, 0) != CURLUE_OK) {
    fail(Fault::usage, "\"{}\" is not an address that starts with http:// or https://", url);
  }
  const Owned<char, curl_free> owned(name);
  const std::string_view host(name);
  std::array<unsigned char, 4> address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, name, address.data()) == 1 && address[0] == 127);
}

}  // namespace ibid
